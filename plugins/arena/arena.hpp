// What other plugins may use, once they depend on "arena".
#pragma once

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>
#include <graft/plugins/spatial.hpp>

#include <cstdint>

namespace arena {

using graft::Actor;
using graft::Tick;
using graft::Uses;
using graft::Vec3;
using graft::core::Color;
using graft::core::rotationToward;
using graft::core::Shape;
using graft::core::Transform;
using graft::physics::Body;
using graft::spatial::SpatialIndexed;

/// The groups of colliders. Walls have the first, which is the default.
struct Groups {
    static constexpr std::uint16_t wall = 1;
    static constexpr std::uint16_t hero = 2;
    static constexpr std::uint16_t foe = 4;
    static constexpr std::uint16_t item = 8;
};

/// Tags for the two sides, by which each finds the other in the index.
struct Hero {};
GRAFT_TYPE(Hero, "arena.Hero");

struct Foe {};
GRAFT_TYPE(Foe, "arena.Foe");

/// A message.
struct Hit {
    float damage = 0;
};
GRAFT_TYPE(Hit, "arena.Hit");

/// The message by which Health tells its siblings that it has run out. They decide what follows.
struct Defeated {};
GRAFT_TYPE(Defeated, "arena.Defeated");

struct Health {
    float hp = 100;
    float maximum = 100;

    void onMessage(Actor self, const graft::Message& message);
};
GRAFT_TYPE(Health, "arena.Health");

/// A resource. The first two start again with each game.
struct Score {
    int points = 0;
    int wave = 0;
    int best = 0;
    int kills = 0;
};
GRAFT_TYPE(Score, "arena.Score");

/// A round body that only its own velocity and other bodies move.
inline Body walker(float radius, float mass, std::uint16_t group) {
    return {.motion = graft::physics::Motion::dynamic,
            .colliders = {{.form = graft::physics::Form::circle,
                           .radius = radius,
                           .friction = 0,
                           .groups = group}},
            .mass = mass,
            .keepsAngle = true};
}

}  // namespace arena
