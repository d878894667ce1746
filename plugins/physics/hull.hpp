// The one shape that all colliders have.
#pragma once

#include "bounds.hpp"
#include "vector.hpp"

#include <array>
#include <cstdint>
#include <optional>

namespace graft::physics {

inline constexpr std::size_t mostCorners = 8;

/// How deep solid colliders rest in each other, so that they go on touching.
inline constexpr float restingDepth = 0.005F;

/// The radius of a polygon. Polygons at rest then overlap only with their skins, and there is still
/// a shortest way from one to the other.
inline constexpr float skin = 2 * restingDepth;

/// All points within `radius` of a convex core. The core of a circle has one corner, and that of a
/// capsule has two, with a face on each side. The corners go counter-clockwise.
struct Hull {
    std::array<Vec2, mostCorners> corners{};
    /// Of the face from each corner to the next.
    std::array<Vec2, mostCorners> normals{};
    std::uint32_t count = 1;
    float radius = 0;

    static Hull circle(Vec2 centre, float radius) { return {{centre}, {}, 1, radius}; }
    static Hull capsule(Vec2 from, Vec2 to, float radius);
    /// About the origin.
    static Hull box(Vec2 half);

    bool isCircle() const { return count == 1; }
    bool isCapsule() const { return count == 2; }
    bool isPolygon() const { return count > 2; }

    std::size_t after(std::size_t index) const { return index + 1 < count ? index + 1 : 0; }

    Hull at(const Place& place) const {
        Hull placed{.count = count, .radius = radius};
        for (std::size_t i = 0; i < count; ++i) {
            placed.corners[i] = place.outOf(corners[i]);
            placed.normals[i] = place.turn.outOf(normals[i]);
        }
        return placed;
    }

    Bounds boundsAt(const Place& place) const;
};

/// Where a ray enters a hull.
struct Entry {
    /// The part of the ray that lies before it.
    float share = 0;
    Vec2 normal;
};

/// For a circle, or a polygon without its skin. A ray that starts inside does not enter.
std::optional<Entry> entryOf(const Hull& hull, Vec2 from, Vec2 to);

}  // namespace graft::physics
