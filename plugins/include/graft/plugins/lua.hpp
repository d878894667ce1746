// The "lua" plugin, version 1.0: Lua 5.4 in script slots.
#pragma once
#include <graft/hide_macros.h>

#include <graft/abi/budget.h>
#include <graft/graft.hpp>
#include <graft/plugins/lua/data.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace graft::lua {

/// How far a script has come. A suspended one catches up with this when it wakes.
struct Progress {
    bool awake = false;
    bool started = false;
    bool active = false;
    bool enabled = false;
};
GRAFT_TYPE(Progress, "lua.Progress");

/// The data of a slot: `actor.slots().add(Script{"door.lua"})`.
struct Script {
    /// The name of an asset.
    std::string file{};
    Data data{};

    /// While this is not empty, the slot is suspended. A change of the file wakes it, and so
    /// does any notified write to the slot.
    std::string error{};

    /// The rest is the plugin's own: a digest of the code that failed; what the host has told the
    /// slot, and the slot its script; and the data that an entry of Scripts last gave it.
    std::uint64_t failedCode = 0;
    Progress due{};
    Progress told{};
    std::optional<Data> given{};

    bool validate(Actor self) const;
    bool awake(Actor self);
    void start(Actor self);
    void onActivate(Actor self);
    void onDeactivate(Actor self);
    void onEnable(Actor self);
    void onDisable(Actor self);
    void update(Actor self, const Tick& tick);
    void fixedUpdate(Actor self, const Tick& tick);
    void lateUpdate(Actor self, const Tick& tick);
    void onCollision(Actor self, const Collision& collision);
    void onTrigger(Actor self, const Trigger& trigger);
    void onCollisionCorrection(Actor self, const Vec3& displacement);
    void onAnimationEvent(Actor self, const AnimationEvent& event);
    void onMessage(Actor self, const Message& message);
    void onChanged(Actor self, const Change& change);
    void onEnvironmentPreview(Actor self, const Preview& preview);
    void onReady(Actor self, const Ready& ready);
    void onReloaded(Actor self);
    void onDestroy(Actor self);
};
GRAFT_TYPE(Script, "lua.Script");

/// One entry of Scripts: a file, and the data that its slot starts with.
struct Attachment {
    std::string file{};
    /// The component that the slot belongs to; empty for Scripts itself.
    std::string owner{};
    Data data{};
};
GRAFT_TYPE(Attachment, "lua.Attachment");

namespace detail {

/// From a file's name, or from an object whose `data` is ordinary JSON.
inline Attachment attachmentOf(const Stored& entry) {
    if (entry.isText()) {
        return {std::string(entry.text())};
    }
    Attachment made{std::string(entry["file"].text())};
    for (std::size_t i = 0; i < entry.size(); ++i) {
        const std::string key(entry.nameAt(i));
        if (key == "owner") {
            made.owner = entry.at(i).text();
        } else if (key == "data" && entry.at(i).isObject()) {
            addTo(made.data, {}, entry.at(i));
        } else if (key != "file") {
            throw std::invalid_argument(
                "\"" + key +
                "\" does not fit: a script has a file, an owner, and an object as its data");
        }
    }
    return made;
}

}  // namespace detail

/// A component that gives its actor a slot for each entry, and follows notified writes of them. It
/// is how scenes, archetypes, pools and clones get scripts.
struct Scripts {
    std::vector<Attachment> entries{};

    /// A scene gives one entry, or a list of them.
    bool decode(const Stored& entry) {
        if (entry.isObject() && (entry.size() == 0 || entry.has("entries"))) {
            return false;
        }
        entries.clear();
        for (std::size_t i = 0; i < (entry.isList() ? entry.size() : 1); ++i) {
            entries.push_back(detail::attachmentOf(entry.isList() ? entry.at(i) : entry));
        }
        return true;
    }

    bool validate(Actor self) const;
    void awake(Actor self);
    void onChanged(Actor self, const Change& change);
    void onDestroy(Actor self);
};
GRAFT_TYPE(Scripts, "lua.Scripts");

/// A resource: the scripts that belong to the World, and so outlast every scene. A scene gives them
/// as it gives Scripts. They run on an actor named "world", which is made as the next frame starts.
struct WorldScripts {
    std::vector<Attachment> entries{};
    ActorRef actor{};

    bool decode(const Stored& entry) {
        Scripts scripts;
        const bool isOwnForm = !(entry.isObject() && entry.has("actor")) && scripts.decode(entry);
        if (isOwnForm) {
            entries = std::move(scripts.entries);
        }
        return isOwnForm;
    }
};
GRAFT_TYPE(WorldScripts, "lua.WorldScripts");

/// A message for scripts that have no type of their own to send.
struct Signal {
    /// What these mean is up to the scripts.
    std::string name{};
    double number = 0;
    std::string text{};
    ActorRef actor{};
};
GRAFT_TYPE(Signal, "lua.Signal");

/// A resource. Scenes and saves can write it, so it never gives scripts more than the engine
/// allows. A field that has its default gives them all of that.
struct Limits {
    /// For one call of a hook.
    std::uint32_t instructions = 5'000'000;
    /// For the variables of a World's scripts, and again for what they add to the World.
    std::uint32_t mebibytes = 64;
};
GRAFT_TYPE(Limits, "lua.Limits");

namespace detail {

inline const GraftBudgetApi& budgetOf(World world) {
    const void* table = nullptr;
    if (GraftWorld* const context = world.context()) {
        context->api->extension(context, idOf(GRAFT_BUDGET_EXTENSION), GRAFT_BUDGET_VERSION,
                                &table);
    }
    if (table == nullptr) {
        throw std::invalid_argument("the limits of scripts need a World that is running");
    }
    return *static_cast<const GraftBudgetApi*>(table);
}

inline GraftScriptLimits allowedIn(World world) {
    GraftScriptLimits limits{};
    limits.structSize = sizeof(limits);
    budgetOf(world).scriptLimits(world.context(), &limits);
    return limits;
}

}  // namespace detail

/// Allows the scripts in all Worlds of the Runtime at least this much. No save keeps that, so call
/// it in `onLoad`.
inline void allow(World world, const Limits& limits) {
    GraftScriptLimits allowed = detail::allowedIn(world);
    allowed.instructions = std::max(allowed.instructions, limits.instructions);
    allowed.mebibytes = std::max(allowed.mebibytes, limits.mebibytes);
    detail::budgetOf(world).setScriptLimits(world.context(), &allowed);
}

}  // namespace graft::lua

#include <graft/restore_macros.h>
