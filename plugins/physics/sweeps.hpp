// Where a convex shape that moves in a straight line first touches another.
//
// Box2D's own cast is iterative, stops short by a skin, and says nothing of shapes that overlap.
#pragma once

#include "proxy.hpp"

#include <optional>

namespace graft::physics {

/// All points within `radius` of the convex hull of the corners.
struct Rounded {
    std::array<Vector, b2_maxPolygonVertices> corners{};
    std::size_t count = 1;
    double radius = 0;

    /// About its centre.
    static Rounded of(const Outline& outline);
    /// About its actor's position, and without a polygon's skin.
    static Rounded of(const Part& part, const b2Rot& turn);

    /// How far it reaches along a direction of length 1.
    double extent(Vector direction) const;
};

struct Meeting {
    /// How far the mover has gone. It is zero if they overlap or touch at the start.
    double distance = 0;
    /// Out of the obstacle.
    Vector normal;
    /// How deep they overlap at the start.
    double depth = 0;
};

/// The mover starts at `from`, and goes `length` along `direction`, which is of length 1 or zero.
/// It meets nothing that it moves out of, or that it would overlap by no more than `graze` even if
/// it went on for ever. With no direction it meets what it overlaps.
std::optional<Meeting> meetingOf(const Rounded& mover, const Rounded& obstacle, Vector from,
                                 Vector direction, double length, double graze);

/// The point of the obstacle that the mover touches from `at`. Of a side it is the middle.
Vector touchedPoint(const Rounded& mover, Vector at, const Rounded& obstacle, Vector normal);

}  // namespace graft::physics
