#include "rounded.hpp"

namespace graft::physics {
namespace {

/// The shortest of the ways that lie between two ways.
Gap shortestBetween(const Gap& one, const Gap& other) {
    const Vector change = other.way - one.way;
    const double gain = -one.way.dot(change);
    const double whole = change.dot(change);
    if (gain <= 0 || gain >= whole) {
        return gain <= 0 ? one : other;
    }
    // As a multiple of the normal, the way has the right direction however short it is.
    return {one.from + gain / whole * (other.from - one.from),
            change.cross(one.way) / whole * change.left()};
}

bool surroundsZero(Vector a, Vector b, Vector c) {
    const double first = a.cross(b);
    return first * b.cross(c) > 0 && first * c.cross(a) > 0;
}

}  // namespace

Rounded Rounded::of(const Outline& outline) {
    const double angle = radiansOf(outline.angle);
    const Vector right = Vector{outline.width / 2.0 - outline.rounding, 0}.turned(angle);
    const Vector up = Vector{0, outline.height / 2.0 - outline.rounding}.turned(angle);
    return {{right + up, up - right, -right - up, right - up}, 4, outline.rounding};
}

Rounded Rounded::of(const Hull& hull, Rotation turn, Vector shift) {
    Rounded rounded{.count = hull.count, .radius = hull.isPolygon() ? 0 : hull.radius};
    for (std::size_t i = 0; i < hull.count; ++i) {
        rounded.corners[i] = Vector::of(hull.corners[i]).turned(turn.sine, turn.cosine) + shift;
    }
    return rounded;
}

Vector Rounded::farthest(Vector direction) const {
    std::size_t found = 0;
    double most = direction.dot(corners[0]);
    for (std::size_t i = 1; i < count; ++i) {
        if (const double along = direction.dot(corners[i]); along > most) {
            most = along;
            found = i;
        }
    }
    return corners[found];
}

// The ways from a point of one shape to a point of the other form a convex polygon, and the gap is
// its nearest point to zero. As in the method of Gilbert, Johnson and Keerthi, it keeps a line
// between two corners of that polygon, and exchanges one for the corner that lies farthest toward
// zero.
Gap gapBetween(const Rounded& one, const Rounded& other) {
    // Each round finds a new corner of that polygon.
    constexpr std::size_t mostRounds = 4 * mostCorners;
    constexpr double noise = 1e-9;
    Gap best{one.corners[0], other.corners[0] - one.corners[0]};
    std::array<Gap, 2> ends{best, best};
    for (std::size_t round = 0; round < mostRounds; ++round) {
        const double square = best.way.dot(best.way);
        if (square <= noise * noise) {
            return {best.from, {}};
        }
        const Vector from = one.farthest(best.way);
        const Gap next{from, other.farthest(-best.way) - from};
        if (best.way.dot(next.way) >= (1 - noise) * square) {
            break;
        }
        if (surroundsZero(ends[0].way, ends[1].way, next.way)) {
            return {best.from, {}};
        }
        const Gap first = shortestBetween(ends[0], next);
        const Gap second = round > 0 ? shortestBetween(ends[1], next) : first;
        const bool keepsFirst = first.way.dot(first.way) <= second.way.dot(second.way);
        const Gap& shorter = keepsFirst ? first : second;
        if (shorter.way.dot(shorter.way) >= square) {
            break;
        }
        best = shorter;
        ends[keepsFirst ? 1 : 0] = next;
    }
    return best;
}

}  // namespace graft::physics
