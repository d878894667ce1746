// The ranges of a body's values. Beyond them floats lose their precision, and Box2D asserts.
#pragma once

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>

#include <string>

namespace graft::physics {

inline constexpr float farthest = 1e5F;
inline constexpr float fastest = 1e6F;

/// How many colliders a body may overlap, and how many more for each further collider of its own.
inline constexpr std::size_t mostOverlaps = 256;
inline constexpr std::size_t overlapsForEachCollider = 8;

/// Each names the field that is out of range, or is empty.
std::string problemOf(const Body& body);
std::string problemOf(const Settings& settings);
/// For a Body without a problem of its own, at this pose in the World.
std::string problemOf(const Body& body, const core::Transform& pose);
/// A quick check of only those values that change without a change of the colliders or the mass.
bool isInRange(const Body& body, Vec3 position, float degrees);

/// The collider with the actor's scale applied.
Collider scaled(Collider collider, Vec3 scale);

}  // namespace graft::physics
