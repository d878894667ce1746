#pragma once

#include "invoke/queries.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/pool_requests.hpp"
#include "lifecycle/requirements.hpp"
#include "storage/pools.hpp"

#include <graft/spawn.hpp>

#include <optional>
#include <span>
#include <string_view>

namespace graft::host {

class Belonging;
class ChildIndex;

/// Where a new actor's values come from: its archetype, unless one of these is set.
struct Source {
    std::optional<std::string_view> pool{};
    std::optional<GraftActor> original{};
    /// The archetype is one that the catalog has parked, as a scene may ask.
    bool isParked = false;
    /// For a player: its scene, and whose it is.
    std::uint64_t scene = 0;
    std::uint64_t peer = 0;
    /// For a clone: gets each descendant of the original with its copy.
    std::vector<std::pair<GraftActor, GraftActor>>* copies = nullptr;
};

/// Puts new actors together. No hook or observer runs for a draft until it is committed.
class Drafts : public StateKind,
               SubsystemWith<const Requirements, Creation, Queries, Pools, const PoolRequests,
                             Prefabs, Clock, Belonging, ChildIndex> {
public:
    using SubsystemWith::SubsystemWith;

    /// All the steps below at once. `actor` is set only on success.
    GraftStatus spawn(std::string_view archetype, bool active, GraftActor& actor);
    GraftStatus spawn(const Spawn& spawn, std::span<const InitialValue> values, GraftActor& actor);
    GraftStatus spawn(const Spawn& spawn, const Source& source,
                      std::span<const InitialValue> values, GraftActor& actor);

    GraftStatus begin(const Spawn& spawn, const Source& source,
                      std::span<const InitialValue> values, GraftActor& draft);
    /// Adds the component if the draft lacks it, and copies in the value if one is given.
    GraftStatus provide(GraftActor draft, InitialValue initial);
    /// Creates them with the children that their prefabs or their original have. If they are
    /// refused before any hook, they stay drafts.
    GraftStatus commit(std::span<const GraftActor> drafts, const Source& source = {});
    /// The same for drafts that include all their descendants.
    GraftStatus commitWhole(std::span<const GraftActor> drafts, const Origin& origin);
    /// Passes over what is not a draft.
    void discard(GraftActor draft, Handle handle = Handle::seen);
    void discardAll();
    /// Counts a draft that came with a save.
    void countRestored() { ++open_; }
    void save(StateWriter& /*writer*/) const override {}
    void copyState(StateCopier& copier) override;

    GraftStatus setStartPolicy(Start policy);

    /// Refuses all spawns from now on.
    void close() { closed_ = true; }

private:
    /// An actor that is no more than a row of bytes needs no draft. The actor must have no name and
    /// be in the default layer. If a draft is needed, this does nothing and gives nothing.
    std::optional<GraftStatus> spawnAsBytes(std::string_view archetype, bool active,
                                            std::span<const InitialValue> values,
                                            GraftActor& actor);
    bool takesAsBytes(const Table& table, std::span<const InitialValue> values) const;
    /// Gives a new draft all that its spawn says.
    GraftStatus fill(GraftActor made, const Spawn& spawn, const Source& source,
                     std::span<const InitialValue> values);
    GraftStatus commitTrees(std::span<const GraftActor> roots, const Source& source,
                            std::span<const GraftActor> descendants);
    GraftStatus create(std::span<const GraftActor> drafts, const Origin& origin);
    GraftStatus checkSpawn(const Spawn& spawn, const Source& source) const;
    GraftStatus checkCommit(std::span<const GraftActor> drafts) const;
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

    std::size_t open_ = 0;
    bool closed_ = false;
};

}  // namespace graft::host
