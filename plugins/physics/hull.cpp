#include "hull.hpp"

namespace graft::physics {
namespace {

std::optional<Entry> entryOfCircle(const Hull& circle, Vec2 from, Vec2 to) {
    const Vector way = Vector::of(to) - Vector::of(from);
    const Vector along = way.direction();
    const Vector toCentre = Vector::of(circle.corners[0]) - Vector::of(from);
    const double radius = circle.radius;
    const double aside = along.cross(toCentre);
    if (along == Vector{} || std::abs(aside) > radius) {
        return std::nullopt;
    }
    const double before = std::sqrt(radius * radius - aside * aside);
    const auto share = static_cast<float>((along.dot(toCentre) - before) / way.length());
    if (share < 0 || share > 1) {
        return std::nullopt;
    }
    return Entry{share, toVec2(-1 / radius * (before * along + aside * along.left()))};
}

/// The ray is inside from the last face that it crosses inward to the first that it crosses
/// outward.
std::optional<Entry> entryOfPolygon(const Hull& polygon, Vec2 from, Vec2 to) {
    std::optional<Entry> last;
    float exit = 1;
    for (std::size_t i = 0; i < polygon.count; ++i) {
        const Vec2 normal = polygon.normals[i];
        const float height = normal.dot(from - polygon.corners[i]);
        const float descent = normal.dot(from - to);
        if (height > 0) {
            if (height > descent) {
                return std::nullopt;
            }
            if (const float share = height / descent; !last || share > last->share) {
                last = Entry{share, normal};
            }
        } else if (descent < 0) {
            exit = std::min(exit, height / descent);
        }
    }
    return last && last->share <= exit ? last : std::nullopt;
}

}  // namespace

Hull Hull::capsule(Vec2 from, Vec2 to, float radius) {
    const Vec2 left = toVec2(Vector::of(to - from).direction({1, 0}).left());
    return {{from, to}, {-left, left}, 2, radius};
}

Hull Hull::box(Vec2 half) {
    return {{-half, {half.x, -half.y}, half, {-half.x, half.y}},
            {Vec2{0, -1}, {1, 0}, {0, 1}, {-1, 0}},
            4,
            skin};
}

Bounds Hull::boundsAt(const Place& place) const {
    const Vec2 first = place.turn.outOf(corners[0]);
    Bounds bounds{first, first};
    for (std::size_t i = 1; i < count; ++i) {
        const Vec2 corner = place.turn.outOf(corners[i]);
        bounds = joined(bounds, {corner, corner});
    }
    return widened(shifted(bounds, place.position), radius);
}

std::optional<Entry> entryOf(const Hull& hull, Vec2 from, Vec2 to) {
    return hull.isCircle() ? entryOfCircle(hull, from, to) : entryOfPolygon(hull, from, to);
}

}  // namespace graft::physics
