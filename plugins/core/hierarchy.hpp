#pragma once

#include <graft/plugins/core.hpp>

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace graft::core {

/// Indexes each actor's children, and writes their world transforms. The Parent components are
/// authoritative, and the index follows them.
class Hierarchy {
public:
    void link(Actor child, const Parent& parent);
    void unlink(Actor child);

    /// Writes every `Parent::world`, parents first. It also repairs what plain writes have done: it
    /// breaks a cycle, and destroys an actor whose parent is gone.
    void sweep(World world);

    void destroyDescendants(Actor ancestor);

private:
    struct Link {
        GraftActor parent = 0;
        /// The numbers of the latest sweeps that reached and finished this link.
        std::uint64_t reached = 0;
        std::uint64_t finished = 0;
    };

    struct Step {
        Actor actor;
        Parent* parent;
        Link* link;
    };

    Link& updateLink(Actor child, const Parent& parent);
    void resolve(Actor actor);

    std::map<GraftActor, Link> links_;
    /// Parent and child.
    std::set<std::pair<GraftActor, GraftActor>> children_;
    std::vector<Step> chain_;
    std::uint64_t sweeps_ = 0;
};

struct Family {
    Transient<Hierarchy> hierarchy;
};
GRAFT_TYPE(Family, "core.Family", hierarchy);

inline Hierarchy& hierarchyOf(World world) {
    return *world.resource<Family>()->hierarchy;
}

}  // namespace graft::core
