// A shape in doubles, and the shortest way between two of them.
#pragma once

#include "hull.hpp"

#include <graft/plugins/physics.hpp>

namespace graft::physics {

/// All points within `radius` of the convex hull of the corners.
struct Rounded {
    std::array<Vector, mostCorners> corners{};
    std::size_t count = 1;
    double radius = 0;

    /// About its centre.
    static Rounded of(const Outline& outline);
    /// Turned, then shifted, and without a polygon's skin.
    static Rounded of(const Hull& hull, Rotation turn = {}, Vector shift = {});

    /// The corner that is farthest along a direction.
    Vector farthest(Vector direction) const;
    /// How far it reaches along a direction of length 1.
    double extent(Vector direction) const { return direction.dot(farthest(direction)) + radius; }
};

/// The shortest way from one shape to another, if neither had a radius.
struct Gap {
    Vector from;
    /// Zero if they overlap.
    Vector way;
};

Gap gapBetween(const Rounded& one, const Rounded& other);

}  // namespace graft::physics
