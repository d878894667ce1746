// From the points that a user gives to a convex polygon.
#pragma once

#include "hull.hpp"

#include <graft/plugins/physics.hpp>

#include <string>

namespace graft::physics {

/// Says what keeps the points, with that scale, from being a collider. It is empty if nothing does.
std::string problemOfPoints(const std::vector<Point>& points, Vec3 scale);

/// For points with no problem.
Hull polygonOf(const std::vector<Point>& points, Vec3 scale);

/// The area of a shape, its centre, and its second moment about that centre.
struct Spread {
    double area = 0;
    Vector centre;
    double moment = 0;
};

Spread spreadOf(const Hull& polygon);

}  // namespace graft::physics
