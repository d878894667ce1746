// What Box2D can be given. It asserts on much else, and loses its precision far from the origin.
#pragma once

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>

#include <string>

namespace graft::physics {

inline constexpr float farthest = 1e5F;

/// Each names the field that is out of range, or is empty.
std::string problemOf(const Body& body);
std::string problemOf(const Settings& settings);
/// For a Body without a problem of its own, at this pose in the World.
std::string problemOf(const Body& body, const core::Transform& pose);

/// The collider with the actor's scale applied.
Collider scaled(Collider collider, Vec3 scale);

}  // namespace graft::physics
