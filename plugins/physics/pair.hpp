// The geometry of two colliders, which Box2D works out.
#pragma once

#include "proxy.hpp"
#include "records.hpp"

#include <optional>

namespace graft::physics {

/// How deep solid colliders rest in each other, so that they go on touching.
inline constexpr float restingDepth = b2_linearSlop;

/// Two colliders. The first has the lower handle, so a result does not depend on who has asked.
struct Pair {
    Proxy* first = nullptr;
    Proxy* second = nullptr;
    std::uint32_t firstCollider = 0;
    std::uint32_t secondCollider = 0;
    bool trigger = false;

    static Pair of(Proxy& one, std::uint32_t own, Proxy& other, std::uint32_t theirs) {
        const bool trigger = one.parts[own].trigger || other.parts[theirs].trigger;
        return one.actor < other.actor ? Pair{&one, &other, own, theirs, trigger}
                                       : Pair{&other, &one, theirs, own, trigger};
    }

    const Part& firstPart() const { return first->parts[firstCollider]; }
    const Part& secondPart() const { return second->parts[secondCollider]; }
    PairKey key() const {
        return {first->actor, second->actor, firstCollider, secondCollider, trigger};
    }

    /// Whether they are solid, and one only from above.
    bool isOneWay() const { return (firstPart().isOneWay || secondPart().isOneWay) && !trigger; }
    /// Whether they are solid, and a joint between their bodies keeps them from meeting.
    bool isSpared() const {
        return (first->extras || second->extras) && !trigger && isSparedByJoint();
    }
    bool isSparedByJoint() const;

    /// Whether the two colliders are as `trigger` says, and their bodies and groups let them meet.
    bool canMeet() const;
    /// The same, where a collider may be missing or not admitted.
    bool isValid() const;
};

/// Where the two bodies are, seen from a point near them, so that floats stay precise.
struct Placement {
    b2Vec2 origin;
    b2Transform first;
    b2Transform second;

    static Placement of(const Pair& pair);
    static Placement of(const Pair& pair, const Waypoint& first, const Waypoint& second);
};

/// Where and how deep two colliders touch, in the World. All zero for a trigger.
struct Spot {
    b2Vec2 point{0, 0};
    b2Vec2 normal{0, 0};
    float depth = 0;
};

/// The points at which two solid colliders touch.
struct Manifold {
    struct Point {
        /// From each body's centre of mass.
        b2Vec2 firstArm;
        b2Vec2 secondArm;
        float depth;
        /// Tells the point from the other, from step to step.
        std::uint8_t feature;
    };

    std::size_t count = 0;
    std::array<Point, 2> points{};
    Spot spot;
    /// Box2D gives a polygon a thin skin. Where only the skins touch, corner to corner, this leads
    /// from the first's corner to the second's, across the normal. Otherwise it is zero. To push
    /// there would stop a box at each seam of a floor.
    b2Vec2 clearance{0, 0};

    bool isGraze() const { return clearance != b2Vec2(0, 0); }

    static Manifold of(const Pair& pair, const Placement& placement);
};

struct Overlap {
    Pair pair;
    Spot spot;
};

/// Nothing unless they overlap now.
std::optional<Spot> overlapOf(const Pair& pair);
/// A quick test that finds most of the overlaps in a pile, and none that is shallow.
bool overlapsDeeply(const Pair& pair);
float gapOf(const Pair& pair);

/// Sorts by key, and keeps the last of each pair.
void sortByPair(std::vector<Overlap>& overlaps);

}  // namespace graft::physics
