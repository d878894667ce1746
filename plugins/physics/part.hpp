// A collider of any form, with the actor's scale applied.
#pragma once

#include "bounds_tree.hpp"
#include "hull.hpp"

#include <graft/plugins/physics.hpp>

namespace graft::physics {

struct Part {
    /// In the World, with a small margin.
    Bounds bounds;
    /// While the body has a track: the bounds of all of that.
    Bounds swept;
    BoundsTree::Index leaf = 0;
    bool trigger = false;
    bool isOneWay = false;
    /// Whether its centre is always that of its bounds.
    bool isSymmetric = true;
    std::uint16_t groups = 0;
    std::uint16_t mask = 0;
    float friction = 0;
    float bounce = 0;
    /// The radii of the largest circle within it, and of the smallest around it, about its centre.
    float inner = 0;
    float outer = 0;
    /// How far its outline can move when the body turns by one radian.
    float reach = 0;
    /// Relative to the body.
    Vec2 centre;
    Hull hull;

    /// Each is for a collider with no problem. The body turns about `pivot`.
    static Part of(const Collider& unscaled, Vec3 scale, Vec2 pivot);
    static Part of(const Capsule& unscaled, Vec3 scale, Vec2 pivot);
    static Part of(const Polygon& unscaled, Vec3 scale, Vec2 pivot);
};

}  // namespace graft::physics
