#include "sweeps.hpp"

#include <algorithm>
#include <limits>

namespace graft::physics {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// The places of the mover's centre at which it overlaps the obstacle. That too is a convex outline
/// with a radius, so the sweep becomes a ray.
class Barrier {
public:
    Barrier(const Rounded& mover, const Rounded& obstacle)
        : radius_(mover.radius + obstacle.radius) {
        std::array<Vector, mostPoints> points;
        std::size_t size = 0;
        for (std::size_t i = 0; i < obstacle.count; ++i) {
            for (std::size_t k = 0; k < mover.count; ++k) {
                points[size++] = obstacle.corners[i] - mover.corners[k];
            }
        }
        std::sort(points.data(), points.data() + size,
                  [](Vector a, Vector b) { return std::pair(a.x, a.y) < std::pair(b.x, b.y); });
        wrap(points.data(), std::unique(points.data(), points.data() + size));
    }

    /// The way out from a point, with a depth below zero if it is outside.
    Meeting wayOut(Vector point, Vector otherwise) const {
        Meeting plane{0, otherwise, endless};
        Vector nearest = point - corners_[0];
        for (std::size_t i = 0; count_ > 1 && i < count_; ++i) {
            const Vector side = corners_[i + 1] - corners_[i];
            const Vector offset = point - corners_[i];
            const Vector normal = -side.direction().left();
            plane =
                -normal.dot(offset) < plane.depth ? Meeting{0, normal, -normal.dot(offset)} : plane;
            const Vector away =
                offset - std::clamp(offset.dot(side) / side.dot(side), 0.0, 1.0) * side;
            nearest = away.dot(away) < nearest.dot(nearest) ? away : nearest;
        }
        return count_ > 2 && plane.depth >= 0
                   ? Meeting{0, plane.normal, radius_ + plane.depth}
                   : Meeting{0, nearest.direction(plane.normal), radius_ - nearest.length()};
    }

    /// How far it reaches across a line, on the side where that is less.
    double overhang(Vector from, Vector direction) const {
        double left = -endless;
        double right = -endless;
        for (std::size_t i = 0; i < count_; ++i) {
            left = std::max(left, direction.cross(corners_[i] - from));
            right = std::max(right, -direction.cross(corners_[i] - from));
        }
        return radius_ + std::min(left, right);
    }

    /// Where a line enters it, which may be before `from`. The distance is endless if it misses.
    Meeting entry(Vector from, Vector direction) const {
        Meeting first{endless, {}, 0};
        for (std::size_t i = 0; i < count_; ++i) {
            for (const Meeting& each :
                 {entryBySide(i, from, direction), entryByCorner(i, from, direction)}) {
                first = each.distance < first.distance ? each : first;
            }
        }
        return first;
    }

private:
    static constexpr std::size_t mostPoints = 4 * mostCorners;

    /// Finds the hull of sorted points: its lower half from the left, and then its upper half back.
    void wrap(const Vector* first, const Vector* last) {
        const auto add = [&](Vector point, std::size_t kept) {
            while (
                count_ > kept &&
                (corners_[count_ - 1] - corners_[count_ - 2]).cross(point - corners_[count_ - 1]) <=
                    1e-14) {
                --count_;
            }
            corners_[count_++] = point;
        };
        std::for_each(first, last, [&](Vector point) { add(point, 1); });
        const std::size_t lower = count_;
        for (const Vector* point = last - 1; point != first;) {
            add(*--point, lower);
        }
        count_ = std::max<std::size_t>(count_ - 1, 1);
    }

    Meeting entryBySide(std::size_t index, Vector from, Vector direction) const {
        // So that a line through a sharp corner does not slip between its two sides.
        constexpr double overlap = 1e-8;
        const Vector side = count_ > 1 ? corners_[index + 1] - corners_[index] : Vector{};
        const Vector along = side.direction();
        const Vector normal = -along.left();
        const double closing = -normal.dot(direction);
        if (closing <= 0) {
            return {endless, {}, 0};
        }
        const Vector offset = from - corners_[index];
        const double distance = (normal.dot(offset) - radius_) / closing;
        const double place = along.dot(offset + distance * direction);
        const bool isOnSide = place >= -overlap && place <= side.length() + overlap;
        return isOnSide ? Meeting{distance, normal, 0} : Meeting{endless, {}, 0};
    }

    Meeting entryByCorner(std::size_t index, Vector from, Vector direction) const {
        const Vector offset = corners_[index] - from;
        const double aside = direction.cross(offset);
        if (std::abs(aside) >= radius_) {
            return {endless, {}, 0};
        }
        const double before = std::sqrt(radius_ * radius_ - aside * aside);
        return {direction.dot(offset) - before,
                -1 / radius_ * (before * direction + aside * direction.left()), 0};
    }

    /// Counter-clockwise. If there are several, the first comes again after the last.
    std::array<Vector, 2 * mostPoints> corners_;
    std::size_t count_ = 0;
    double radius_;
};

/// Where, across a direction, the side or the corner begins and ends that is farthest along it.
Interval frontOf(const Rounded& shape, Vector direction, Vector across) {
    constexpr double flatness = 1e-4;
    const double front = shape.extent(direction) - shape.radius - flatness;
    Interval span{endless, -endless};
    for (std::size_t i = 0; i < shape.count; ++i) {
        if (direction.dot(shape.corners[i]) >= front) {
            span = {std::min(span.from, across.dot(shape.corners[i])),
                    std::max(span.to, across.dot(shape.corners[i]))};
        }
    }
    return span;
}

}  // namespace

std::optional<Meeting> meetingOf(const Rounded& mover, const Rounded& obstacle, Vector from,
                                 Vector direction, double length, double graze) {
    // Floats that are meant to touch, or to be parallel, are off by about this much.
    constexpr double touching = 1e-5;
    constexpr double parallel = 1e-4;
    const Barrier barrier(mover, obstacle);
    const bool moves = direction != Vector{};
    if (moves && barrier.overhang(from, direction) <= graze) {
        return std::nullopt;
    }
    if (Meeting out = barrier.wayOut(from, moves ? -direction : Vector{0, 1});
        out.depth >= -touching) {
        out.depth = std::max(out.depth, 0.0);
        return !moves || out.normal.dot(direction) < -parallel ? std::optional(out) : std::nullopt;
    }
    const Meeting entry = moves ? barrier.entry(from, direction) : Meeting{endless, {}, 0};
    return entry.distance >= 0 && entry.distance <= length ? std::optional(entry) : std::nullopt;
}

Vector touchedPoint(const Rounded& mover, Vector at, const Rounded& obstacle, Vector normal) {
    const Vector across = normal.left();
    const Interval own = frontOf(mover, -normal, across);
    const Interval theirs = frontOf(obstacle, normal, across);
    const auto onTheirs = [&](double place) {
        return std::clamp(place + across.dot(at), theirs.from, theirs.to);
    };
    return (onTheirs(own.from) + onTheirs(own.to)) / 2 * across + obstacle.extent(normal) * normal;
}

}  // namespace graft::physics
