// What a Body can have beside boxes and circles: capsules, polygons and one-way sides.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace graft::physics {

/// A box whose two shorter sides are half circles. It stands if it is higher than wide, and
/// otherwise lies. All fields are as a Collider's.
struct Capsule {
    float width = 1;
    float height = 2;
    Vec3 offset{};
    float angle = 0;

    bool trigger = false;
    float friction = 0.3F;
    float bounce = 0;
    std::uint16_t groups = 1;
    std::uint16_t mask = 0xffff;

    bool operator==(const Capsule&) const = default;
};
GRAFT_TYPE(Capsule, "physics.Capsule");

/// X and Y on an actor.
using Point = std::array<float, 2>;

/// A convex outline. The other fields are as a Collider's.
struct Polygon {
    /// From 3 to 8, in their order around the outline, either way. They follow the actor's scale.
    std::vector<Point> points{{-0.5F, -0.5F}, {0.5F, -0.5F}, {0, 0.5F}};

    bool trigger = false;
    float friction = 0.3F;
    float bounce = 0;
    std::uint16_t groups = 1;
    std::uint16_t mask = 0xffff;

    bool operator==(const Polygon&) const = default;
};
GRAFT_TYPE(Polygon, "physics.Polygon");

/// Further colliders of the actor's Body. Their indices follow those of `Body::colliders`: first
/// the capsules, then the polygons.
struct Shapes {
    std::vector<Capsule> capsules{};
    std::vector<Polygon> polygons{};

    bool validate(Actor self) const;
    void onEnable(Actor self);
    void onDisable(Actor self);
};
GRAFT_TYPE(Shapes, "physics.Shapes");

/// Makes the actor's solid colliders stop only what comes from above. Up is the actor's own Y.
struct OneWay {
    /// It concerns the colliders that are in one of these groups.
    std::uint16_t groups = 0xffff;
    /// A surface counts as the top if it faces up to within this many degrees.
    float slope = 50;

    bool validate(Actor self) const;
    void onEnable(Actor self);
    void onDisable(Actor self);
};
GRAFT_TYPE(OneWay, "physics.OneWay");

}  // namespace graft::physics

#include <graft/restore_macros.h>
