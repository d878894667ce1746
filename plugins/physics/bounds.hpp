// Boxes along the axes.
#pragma once

#include <box2d/b2_collision.h>

#include <algorithm>

namespace graft::physics {

inline b2AABB joined(const b2AABB& one, const b2AABB& other) {
    return {b2Min(one.lowerBound, other.lowerBound), b2Max(one.upperBound, other.upperBound)};
}

inline b2AABB widened(const b2AABB& bounds, float margin) {
    return {bounds.lowerBound - b2Vec2(margin, margin), bounds.upperBound + b2Vec2(margin, margin)};
}

inline b2AABB shifted(const b2AABB& bounds, b2Vec2 shift) {
    return {bounds.lowerBound + shift, bounds.upperBound + shift};
}

inline bool intersect(const b2AABB& one, const b2AABB& other) {
    const b2Vec2 gap = b2Max(one.lowerBound - other.upperBound, other.lowerBound - one.upperBound);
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
