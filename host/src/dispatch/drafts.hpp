#pragma once

#include "dispatch/creation.hpp"
#include "dispatch/part.hpp"
#include "dispatch/pool_keeper.hpp"
#include "dispatch/queries.hpp"
#include "dispatch/requirements.hpp"
#include "world/pools.hpp"

#include <graft/spawn.hpp>

#include <optional>
#include <span>
#include <string_view>

namespace graft::host {

/// Where a new actor's values come from: its archetype, unless one of these is set.
struct Source {
    std::optional<std::string_view> pool{};
    std::optional<GraftActor> original{};
    /// The archetype is one that the catalog has parked, as a scene may ask.
    bool isParked = false;
};

/// Puts new actors together. No hook or observer hears of one until it is committed.
class Drafts : Part {
public:
    Drafts(const Part& part, const Requirements& requirements, Creation& creation, Queries& queries,
           Pools& pools, const PoolKeeper& keeper, Prefabs& prefabs)
        : Part(part),
          requirements_(&requirements),
          creation_(&creation),
          queries_(&queries),
          pools_(&pools),
          keeper_(&keeper),
          prefabs_(&prefabs) {}

    /// All the steps below at once. `actor` is set only on success.
    GraftStatus spawn(std::string_view archetype, bool active, GraftActor& actor);
    GraftStatus spawn(const Spawn& spawn, std::span<const InitialValue> values, GraftActor& actor);
    GraftStatus spawn(const Spawn& spawn, const Source& source,
                      std::span<const InitialValue> values, GraftActor& actor);

    GraftStatus begin(const Spawn& spawn, const Source& source,
                      std::span<const InitialValue> values, GraftActor& draft);
    /// Gives it the component if it lacks it, and copies in the value if there is one.
    GraftStatus provide(GraftActor draft, InitialValue initial);
    /// If they are refused before any hook, they stay drafts.
    GraftStatus commit(std::span<const GraftActor> drafts, const Origin& origin = {});
    /// Passes over what is not a draft.
    void discard(GraftActor draft, Handle handle = Handle::seen);
    void discardAll();
    /// Counts a draft that came with a save.
    void restore() { ++open_; }

    Start startPolicy() const { return startPolicy_; }
    GraftStatus setStartPolicy(Start policy);

    /// Refuses all spawns from now on.
    void close() { closed_ = true; }

private:
    /// An actor that is no more than a row of bytes needs no draft. This is for one with no name,
    /// in the default layer. It gives nothing, and has done nothing, if that way is not open.
    std::optional<GraftStatus> spawnAsBytes(std::string_view archetype, bool active,
                                            std::span<const InitialValue> values,
                                            GraftActor& actor);
    bool takesAsBytes(const Table& table, std::span<const InitialValue> values) const;
    GraftStatus checkSpawn(const Spawn& spawn, const Source& source) const;
    GraftStatus checkPolicy(Start policy) const;
    GraftStatus makeRow(std::string_view archetype, const Source& source, GraftActor& draft);
    /// For a pool, a clone, a prefab, or a name that is wrong.
    GraftStatus resolveAndMakeRow(std::string_view archetype, const Source& source,
                                  GraftActor& draft);
    GraftStatus addActor(ArchetypeIndex archetype, GraftActor& draft);
    GraftStatus attach(GraftActor draft, InitialValue initial);
    GraftStatus copyComponents(GraftActor original, GraftActor draft);
    GraftStatus applyKeptValues(GraftActor draft);
    bool isDraft(GraftActor actor) const;
    GraftStatus checkDraft(GraftActor actor) const;

    const Requirements* requirements_;
    Creation* creation_;
    Queries* queries_;
    Pools* pools_;
    const PoolKeeper* keeper_;
    Prefabs* prefabs_;
    std::size_t open_ = 0;
    Start startPolicy_ = Start::atOnce;
    bool closed_ = false;
};

}  // namespace graft::host
