#pragma once

#include <graft/plugins/core.hpp>

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace graft::core {

/// Knows each actor's children, and writes their world transforms. Parent components are the truth,
/// and this follows them.
class Hierarchy {
public:
    void link(Actor child, const Parent& parent);
    void unlink(Actor child);

    /// Writes `Parent::world` for all, parents first. It meets what plain writes have done: it
    /// breaks a cycle, and destroys an actor whose parent is gone.
    void sweep(World world);

    void destroyDescendants(Actor ancestor);

private:
    struct Link {
        GraftActor parent = 0;
        /// The sweeps that have last reached it, and last finished it.
        std::uint64_t reached = 0;
        std::uint64_t finished = 0;
    };

    struct Step {
        Actor actor;
        Parent* parent;
        Link* link;
    };

    Link& follow(Actor child, const Parent& parent);
    void resolve(Actor actor);

    std::map<GraftActor, Link> links_;
    /// Parent and child.
    std::set<std::pair<GraftActor, GraftActor>> children_;
    std::vector<Step> climb_;
    std::uint64_t sweeps_ = 0;
};

/// The resource that holds it.
struct Family {
    Transient<Hierarchy> hierarchy;
};
GRAFT_TYPE(Family, "core.Family", hierarchy);

inline Hierarchy& hierarchyOf(World world) {
    return *world.resource<Family>()->hierarchy;
}

}  // namespace graft::core
