#include "mass.hpp"

#include "limits.hpp"
#include "polygons.hpp"

#include <numbers>

namespace graft::physics {
namespace {

Spread spreadOf(const Collider& collider) {
    const bool round = collider.form == Form::circle;
    const double across = round ? collider.radius : collider.width;
    const double along = round ? collider.radius : collider.height;
    const double area = across * along * (round ? std::numbers::pi : 1);
    return {area, Vector::of(collider.offset),
            area * (across * across + along * along) / (round ? 4 : 12)};
}

/// A box in the middle, and half a disc at each end.
Spread spreadOfCapsuleIn(const Collider& box) {
    const double radius = std::min(box.width, box.height) / 2;
    const double axis = std::abs(box.width - box.height);
    const double middle = 2 * radius * axis;
    const double disc = std::numbers::pi * radius * radius;
    const double centreOfHalf = 4 * radius / (3 * std::numbers::pi);
    return {middle + disc, Vector::of(box.offset),
            middle * (4 * radius * radius + axis * axis) / 12 +
                disc * (radius * radius / 2 + axis * axis / 4 + axis * centreOfHalf)};
}

}  // namespace

// In floats, the inertia of a small collider far from its body's origin would be lost.
Mass Mass::of(const Body& body, const Shapes& shapes, Vec3 scale) {
    if (body.motion != Motion::dynamic) {
        return {};
    }
    double area = 0;
    Vector centre;
    double moment = 0;
    const auto add = [&](bool trigger, const Spread& own) {
        if (!trigger) {
            area += own.area;
            centre = centre + own.area * own.centre;
            moment += own.moment + own.area * own.centre.dot(own.centre);
        }
    };
    for (const Collider& collider : body.colliders) {
        add(collider.trigger, spreadOf(scaled(collider, scale)));
    }
    for (const Capsule& capsule : shapes.capsules) {
        add(capsule.trigger, spreadOfCapsuleIn(scaled(boxAround(capsule), scale)));
    }
    for (const Polygon& polygon : shapes.polygons) {
        add(polygon.trigger, spreadOf(polygonOf(polygon.points, scale)));
    }
    double gyration = 1;
    if (area > 0) {
        constexpr double least = 1e-5;
        centre = {centre.x / area, centre.y / area};
        gyration = std::max(moment / area - centre.dot(centre), least);
    }
    return {toVec2(centre), 1 / body.mass,
            body.keepsAngle ? 0 : static_cast<float>(1 / (body.mass * gyration))};
}

}  // namespace graft::physics
