#pragma once

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>

#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace graft::physics {

/// The moving body that the actor is a part of, or else the actor itself.
GraftActor ownerOf(Actor actor);

/// Finds the bodies whose ancestors have changed. `Parent::world` cannot tell: core does not write
/// it between a frame's updates and its fixed steps.
class Ancestors {
public:
    /// Watches the present ancestors of a body, in place of its former ones.
    void watch(Actor body);
    void forget(GraftActor body);
    std::size_t depthOf(GraftActor body) const;

    /// Adds the bodies below each ancestor that has changed since the last call, in any order.
    void findChanged(World world, std::vector<GraftActor>& bodies);

private:
    /// All that a body takes from an ancestor.
    struct Values {
        std::optional<core::Transform> local;
        std::optional<core::Parent> parent;
        std::optional<Motion> motion;

        static Values of(Actor actor);
        bool isSameAs(const Values& other) const;
    };

    struct Ancestor {
        Values seen;
        std::unordered_set<GraftActor> bodies;
    };

    void check(Actor actor, std::vector<GraftActor>& bodies);
    bool checkWritten(World world, std::vector<GraftActor>& bodies);

    std::unordered_map<GraftActor, Ancestor> ancestors_;
    /// By body, from its parent up.
    std::unordered_map<GraftActor, std::vector<GraftActor>> chains_;
    std::vector<GraftActor> chain_;
    /// The ancestors that no query visits, because they are destroyed or have no Transform.
    std::unordered_set<GraftActor> unlisted_;
    Roster<core::Transform> placed_;
    /// Whether the last call updated `placed_`.
    bool hasRoster_ = false;
    /// About how many actors a query would visit.
    std::size_t visits_ = 0;
    Moment checked_;
};

}  // namespace graft::physics
