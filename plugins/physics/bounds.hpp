// Boxes along the axes.
#pragma once

#include "vector.hpp"

#include <algorithm>

namespace graft::physics {

struct Bounds {
    Vec2 low;
    Vec2 high;

    Vec2 centre() const { return 0.5F * (low + high); }
    float perimeter() const { return 2 * ((high.x - low.x) + (high.y - low.y)); }

    bool contains(const Bounds& other) const {
        return low.x <= other.low.x && low.y <= other.low.y && other.high.x <= high.x &&
               other.high.y <= high.y;
    }
};

inline Bounds joined(const Bounds& one, const Bounds& other) {
    return {lower(one.low, other.low), higher(one.high, other.high)};
}

inline Bounds widened(const Bounds& bounds, float margin) {
    return {bounds.low - Vec2{margin, margin}, bounds.high + Vec2{margin, margin}};
}

inline Bounds shifted(const Bounds& bounds, Vec2 shift) {
    return {bounds.low + shift, bounds.high + shift};
}

inline bool intersect(const Bounds& one, const Bounds& other) {
    const Vec2 gap = higher(one.low - other.high, other.low - one.high);
    return std::max(gap.x, gap.y) <= 0;
}

/// A part of a way or of a step, whose whole is from 0 to 1.
struct Interval {
    double from = 0;
    double to = 1;

    bool isEmpty() const { return from > to; }
    double at(double share) const { return from + share * (to - from); }

    /// Keeps the part in which `start + t * change` is from `low` to `high`.
    void clip(double start, double change, double low, double high) {
        if (change != 0) {
            const double first = (low - start) / change;
            const double second = (high - start) / change;
            from = std::max(from, std::min(first, second));
            to = std::min(to, std::max(first, second));
        } else if (start < low || start > high) {
            to = -1;
        }
    }
};

}  // namespace graft::physics
