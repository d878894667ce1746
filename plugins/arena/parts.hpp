// What the sources of the arena plugin share with each other.
#pragma once

#include "arena.hpp"

namespace arena {

void describeCombat(graft::Plugin& plugin);
void describeLevel(graft::Plugin& plugin);
void describePlayer(graft::Plugin& plugin);

/// Takes a bullet from the pool, unless all are flying.
void shoot(Actor shooter, Vec3 from, Vec3 way);

void throwSparks(graft::World world, Vec3 from, Color color, int count);

struct Pickup {
    float healing = 0;
    float boost = 0;
    int points = 0;

    void onTrigger(Actor self, const graft::Trigger& trigger) const;
};
GRAFT_TYPE(Pickup, "arena.Pickup");

/// The message by which a pickup makes a gun fire faster.
struct Boost {
    float seconds = 0;
};
GRAFT_TYPE(Boost, "arena.Boost");

/// A round trigger that meets the groups in `mask`.
inline Body sensor(graft::physics::Motion motion, float radius, std::uint16_t mask) {
    return {.motion = motion,
            .colliders = {{.form = graft::physics::Form::circle,
                           .radius = radius,
                           .trigger = true,
                           .groups = Groups::item,
                           .mask = mask}}};
}

}  // namespace arena
