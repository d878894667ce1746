// A collider of any form, with the actor's scale applied.
#pragma once

#include "bounds_tree.hpp"
#include "vector.hpp"

#include <graft/plugins/physics.hpp>

#include <box2d/b2_circle_shape.h>
#include <box2d/b2_edge_shape.h>
#include <box2d/b2_polygon_shape.h>

#include <variant>

namespace graft::physics {

/// Box2D has no capsule, but its bounds, distances and times of impact heed an edge's radius.
using CapsuleShape = b2EdgeShape;

struct Part {
    /// In the World, with a small margin.
    b2AABB bounds{};
    /// While the body has a track: the bounds of all of that.
    b2AABB swept{};
    BoundsTree::Index leaf = 0;
    bool trigger = false;
    bool isOneWay = false;
    /// Whether its centre is always that of its bounds. Otherwise it is a polygon.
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
    std::variant<b2CircleShape, b2PolygonShape, CapsuleShape> form;

    /// Each is for a collider with no problem. The body turns about `pivot`.
    static Part of(const Collider& unscaled, Vec3 scale, b2Vec2 pivot);
    static Part of(const Capsule& unscaled, Vec3 scale, b2Vec2 pivot);
    static Part of(const Polygon& unscaled, Vec3 scale, b2Vec2 pivot);

    const b2Shape& shape() const {
        return std::visit([](const b2Shape& each) -> const b2Shape& { return each; }, form);
    }
};

}  // namespace graft::physics
