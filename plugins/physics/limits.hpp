// The ranges of a body's values. Beyond them floats lose their precision.
#pragma once

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>

#include <string>

namespace graft::physics {

inline constexpr float farthest = 1e5F;
inline constexpr float fastest = 1e6F;
/// Of a collider's sizes.
inline constexpr float smallest = 0.01F;
inline constexpr float longest = 1e4F;
/// Of a point that a joint holds or a push acts on.
inline constexpr float farthestAnchor = 1e6F;
/// Of a force, a torque or an impulse.
inline constexpr float strongest = 1e12F;

/// The seconds of one call's force, and how many different ones a body keeps apart.
inline constexpr float longestPush = 1e6F;
inline constexpr std::size_t mostPushes = 64;

/// How many colliders a body may overlap, and how many more for each further collider of its own.
inline constexpr std::size_t mostOverlaps = 256;
inline constexpr std::size_t overlapsForEachCollider = 8;

/// Each names the field that is out of range, or is empty.
std::string problemOf(const Body& body);
std::string problemOf(const Settings& settings);
std::string problemOf(const Shapes& shapes, Vec3 scale);
std::string problemOf(const OneWay& oneWay);
std::string problemOf(const ConstantForce& constant);
std::string problemOf(const Joints& joints, GraftActor self);
std::string problemOf(const Outline& outline);
/// For components without a problem of their own, at this pose in the World.
std::string problemOf(const Body& body, const Shapes& shapes, const core::Transform& pose);
/// A quick check of only those values that change without a change of the colliders or the mass.
bool isInRange(const Body& body, Vec3 position, float degrees);

/// The collider with the actor's scale applied.
Collider scaled(Collider collider, Vec3 scale);
/// The box that the capsule fills, with all its other fields.
Collider boxAround(const Capsule& capsule);

}  // namespace graft::physics
