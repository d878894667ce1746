#pragma once

#include "base/logger.hpp"
#include "catalog/catalog.hpp"
#include "guard/plugin_guard.hpp"
#include "invoke/lookup_cache.hpp"
#include "storage/roster.hpp"

#include <graft/abi/world.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace graft::host {

class WorldState;
struct Build;

/// The C tables that plugins are given.
struct WorldTables {
    const GraftWorldApi* core;
    GraftExtensions extensions;
};

/// What a plugin's GraftWorld pointer really points to: one build's view of one World.
struct Context : GraftWorld {
    /// First: the SDK finds it there.
    LookupCache lookup;
    Build* build = nullptr;
    /// Null before the build has entered the World, and after it has left.
    WorldState* world = nullptr;
    const PluginEntry* entry = nullptr;
    PluginRank rank = noPlugin;
    /// Its `onLoad` has run, and its `onUnload` has not.
    bool loaded = false;
    /// It is leaving. Its `entry` may be of an old catalog, and only its last callbacks still run.
    bool retiring = false;
    /// The subscriptions that its `setUp`s and `onLoad`s made: ids in (first, second].
    std::pair<GraftSubscription, GraftSubscription> subscribedOnLoad;
    /// By system: the state that its `cleanUp` is to see.
    std::vector<void*> systemStates;
    std::map<GraftRoster, ActorRoster> rosters;
    GraftRoster newestRoster = 0;
};

/// One build of a plugin, as all Worlds share it.
struct Build : PluginGuard {
    /// `described` is not read yet.
    Build(FaultGuard& guard, const Description& described, Logger log)
        : PluginGuard(guard, {}), description(&described), logger(std::move(log)) {}

    const Description* description;
    Logger logger;
    std::optional<Fault> fault;
    /// A call into it was abandoned, so its statics may be locked or half written.
    bool crashed = false;
    /// A reload has replaced or unloaded it.
    bool retiring = false;
    /// It stands for the engine where that is not a plugin. No fault suspends it.
    bool isEngine = false;
    /// They outlive their Worlds, because the plugin may keep them for as long as it is mapped.
    std::vector<std::unique_ptr<Context>> contexts{};
    /// Mistakes that were logged once, and would otherwise be logged every frame.
    std::set<std::string, std::less<>> loggedMistakes{};
};

}  // namespace graft::host
