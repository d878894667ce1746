// What a step remembers for the next, in the resource `physics.Physics`. No record has padding, so
// a checkpoint copies a list of them as bytes. A save may hold any values in them.
#pragma once

#include <graft/graft.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace graft::physics {

/// Two actors, a collider of each, and whether either is a trigger. Contacts are solved and
/// reported in this order.
using PairKey = std::tuple<GraftActor, GraftActor, std::uint32_t, std::uint32_t, bool>;

/// A pair that has been reported, or that passes through a one-way collider. The first has the
/// lower handle.
struct Touch {
    /// In `points`: the pair passes, and nobody has been told of it.
    static constexpr std::uint8_t passing = 0xff;

    ActorRef first{};
    ActorRef second{};
    std::uint32_t firstCollider = 0;
    std::uint32_t secondCollider = 0;
    bool trigger = false;
    /// How many points the solver had, and which corners and edges made them.
    std::uint8_t points = 0;
    std::array<std::uint8_t, 2> features{};
    Vec3 point{};
    Vec3 normal{};
    float depth = 0;
    /// The forces at those points. The next step starts from them, or a stack would sink.
    std::array<float, 2> pressure{};
    std::array<float, 2> friction{};
    /// While the pair rests: of both bodies as they were when it came to rest.
    std::uint64_t fingerprint = 0;

    PairKey key() const {
        return {first.handle(), second.handle(), firstCollider, secondCollider, trigger};
    }
    std::array<GraftActor, 2> actors() const { return {first.handle(), second.handle()}; }
};
GRAFT_TYPE(Touch, "physics.Touch");

/// A dynamic body that is not simulated for as long as it has this fingerprint.
struct Sleeper {
    ActorRef actor{};
    std::uint64_t fingerprint = 0;

    std::array<GraftActor, 1> actors() const { return {actor.handle()}; }
};
GRAFT_TYPE(Sleeper, "physics.Sleeper");

/// A body that the last step left moving.
struct Awake {
    ActorRef actor{};
    /// For how many seconds it has hardly moved.
    float calm = 0;
    /// The movement in X, Y and degrees that was too small for the floats of its Transform.
    Vec3 remainder{};
};
GRAFT_TYPE(Awake, "physics.Awake");

/// A force and a torque that are still to act on a body's centre of mass.
struct Push {
    Vec3 force{};
    float torque = 0;
    double seconds = 0;
};
GRAFT_TYPE(Push, "physics.Push");

using Pushes = std::map<ActorRef, std::vector<Push>>;

/// The bodies that are to fall through one-way platforms, and for how many seconds they have tried.
using Drops = std::map<ActorRef, float>;

static_assert(sizeof(Touch) == 80 && sizeof(Sleeper) == 16 && sizeof(Awake) == 24 &&
              sizeof(Push) == 24);

}  // namespace graft::physics
