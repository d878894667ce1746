// Joints between two bodies, or between a body and the World.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <optional>
#include <vector>

namespace graft::physics {

/// Keeps a point of the actor on a point of the other, and lets both turn about it.
struct Hinge {
    /// An actor with a Body. Null for the World.
    ActorRef other{};
    /// Where the hinge is on this actor, and on the other or in the World. Each follows its actor's
    /// scale. An empty `otherAnchor` is filled in with where `anchor` is as the joint first acts.
    Vec3 anchor{};
    std::optional<Vec3> otherAnchor{};

    /// How many degrees the actor may turn from `restAngle`. The whole circle means no limit.
    float minAngle = -180;
    float maxAngle = 180;
    /// The actor's angle less the other's. If it is empty, it is filled in as the joint first acts.
    std::optional<float> restAngle{};

    /// The motor turns the actor against the other at these degrees a second, with at most this
    /// torque. With a speed of zero it is a brake.
    float motorSpeed = 0;
    float maxMotorTorque = 0;

    /// Whether the solid colliders of the two bodies meet.
    bool collides = false;

    /// What the joint did to this actor in its latest step. Physics writes them, and starts from
    /// them in the next step.
    Vec3 force{};
    float motorTorque = 0;
    float limitTorque = 0;

    bool operator==(const Hinge&) const = default;
};
GRAFT_TYPE(Hinge, "physics.Hinge");

/// Keeps a point of the actor at a distance from a point of the other: a rod, a rope or a spring.
struct DistanceJoint {
    /// An actor with a Body. Null for the World.
    ActorRef other{};
    /// Where it ends on this actor, and on the other or in the World. Each follows its actor's
    /// scale.
    Vec3 anchor{};
    Vec3 otherAnchor{};

    /// In the World. If it is empty, it is filled in with the distance as the joint first acts.
    std::optional<float> length{};
    /// It only pulls, so the ends may come closer.
    bool rope = false;
    /// Above zero it is a spring, which swings this often in a second whatever the masses are.
    float frequency = 0;
    /// Of a spring: from 0 to swing on, to 1 or more to settle without a swing.
    float damping = 0.5F;

    /// Whether the solid colliders of the two bodies meet.
    bool collides = false;

    /// How hard it pulled in its latest step, or below zero pushed. Physics writes it, and starts
    /// from it in the next step.
    float tension = 0;

    bool operator==(const DistanceJoint&) const = default;
};
GRAFT_TYPE(DistanceJoint, "physics.DistanceJoint");

/// The joints of the actor's Body. A joint acts while both bodies run and one is dynamic.
struct Joints {
    std::vector<Hinge> hinges{};
    std::vector<DistanceJoint> distances{};

    bool validate(Actor self) const;
};
GRAFT_TYPE(Joints, "physics.Joints");

}  // namespace graft::physics

#include <graft/restore_macros.h>
