#pragma once

#include <graft/plugins/core.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace graft::core {

/// Indexes each actor's children, and writes their world transforms. The Parent components are
/// authoritative, and the index follows them.
///
/// It remembers the transforms that it last saw, but only in order to skip a child whose result
/// would be the same. Every result is worked out from the components, so an empty Hierarchy, as
/// after a reload or a restore, does just the same to the World.
class Hierarchy {
public:
    void link(Actor child, const Parent& parent);
    void unlink(Actor child);
    bool isLinked(Actor child) const { return links_.contains(child.handle()); }
    bool hasChildren(Actor parent) const { return children_.contains(parent.handle()); }

    /// Brings every `Parent::world` up to date, parents first. It also repairs what plain writes
    /// have done: it breaks a cycle, and destroys an actor whose parent is gone.
    void sweep(World world);

    void destroyDescendants(Actor ancestor);

private:
    struct Link;

    /// The children of one actor.
    struct Siblings {
        std::map<GraftActor, Link*> links;
        /// The parent's world transform when they were last placed.
        std::optional<Transform> base;
    };

    struct Link {
        GraftActor parent = 0;
        /// Null if it has no parent.
        Siblings* siblings = nullptr;
        /// The child's values when it was last placed. `world` is empty while the child waits to be
        /// placed.
        std::optional<Transform> local;
        std::optional<Transform> world;
        /// The numbers of the latest sweeps in which it was due, reached and finished.
        std::uint64_t due = 0;
        std::uint64_t reached = 0;
        std::uint64_t finished = 0;
    };

    struct Step {
        Actor actor;
        Link* link;
    };

    Link& updateLink(Actor child, const Parent& parent);
    void leaveSiblings(GraftActor child, Link& link);

    /// Each gives whether its query has run.
    bool findChangedChildren(World world);
    bool findChangedParents(World world);
    void checkParent(Actor parent, const Siblings& siblings);
    void markDue(Actor child, Link& link);
    void markAllDue(World world, const Siblings& siblings);
    void markDescendants(World world);

    void resolveInQueryOrder(World world);
    void resolve(Actor actor);
    void place(Actor child, Link& link);

    std::unordered_map<GraftActor, Link> links_;
    /// By parent.
    std::unordered_map<GraftActor, Siblings> children_;
    /// The parents that have no Transform. No query or roster of Transforms tells of their end.
    std::unordered_set<GraftActor> unplacedParents_;
    Roster<Transform> placedActors_;
    /// Whether the last sweep updated `placedActors_`.
    bool hasRoster_ = false;
    Moment swept_;
    std::uint64_t sweeps_ = 0;

    /// The children that this sweep places.
    std::vector<Step> due_;
    /// Whether this sweep may find a cycle, or a parent that is gone.
    bool mayRepair_ = false;
    std::vector<Step> chain_;
};

struct Family {
    Transient<Hierarchy> hierarchy;
};
GRAFT_TYPE(Family, "core.Family");

inline Hierarchy& hierarchyOf(World world) {
    return *world.resource<Family>()->hierarchy;
}

inline Actor parentOf(Actor actor) {
    const auto* parent = actor.get<const Parent>();
    return parent != nullptr ? parent->actor.in(actor.world()) : Actor();
}

}  // namespace graft::core
