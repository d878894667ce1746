// Reparenting in place, and children that follow their parent's switch.
#pragma once

#include <graft/plugins/core.hpp>

#include <vector>

namespace graft::core {

/// Has the switches of followers set.
class SwitchFollower {
public:
    /// Only a World that has a follower pays for hearing of every switch.
    void listen(World world);
    static void follow(Actor child);

private:
    void passOn(Actor parent);

    bool isListening_ = false;
    /// The actors whose followers are yet to be switched. A long chain must not nest callbacks.
    std::vector<Actor> due_;
};

struct Relatives {
    /// The actors whose new Parent waits for a flush, and must not move them.
    std::vector<ActorRef> stayInPlace;
    Transient<SwitchFollower> follower;
};
GRAFT_TYPE(Relatives, "core.Relatives");

/// For a Parent that has just been added.
void keepInPlaceIfAsked(Actor child, const Parent& parent);

void describeFamily(Plugin& plugin);
void observeFollowers(World world);
void listenIfFollowed(World world);

}  // namespace graft::core
