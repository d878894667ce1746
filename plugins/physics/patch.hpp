// Where two hulls touch.
#pragma once

#include "hull.hpp"

namespace graft::physics {

struct Patch {
    struct Point {
        /// Halfway between the two outlines.
        Vec2 position{};
        float depth = 0;
        /// Tells the point from the other, from step to step.
        std::uint8_t feature = 0;
    };

    /// Zero if they are apart.
    std::size_t count = 0;
    std::array<Point, 2> points{};
    /// From the first hull to the second.
    Vec2 normal{};
    /// Where only the skins of two polygons touch, corner to corner, this leads from the first's
    /// corner to the second's, across the normal. Otherwise it is zero.
    Vec2 clearance{};

    static Patch of(const Hull& first, const Place& here, const Hull& second, const Place& there);
};

}  // namespace graft::physics
