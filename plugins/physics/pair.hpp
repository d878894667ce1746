// The geometry of two colliders.
#pragma once

#include "proxy.hpp"
#include "records.hpp"

#include <optional>

namespace graft::physics {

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
    Vec2 origin;
    Place first;
    Place second;

    static Placement of(const Pair& pair);
    static Placement of(const Pair& pair, const Waypoint& first, const Waypoint& second);
};

/// Where and how deep two colliders touch, in the World. All zero for a trigger.
struct Spot {
    Vec2 point;
    Vec2 normal;
    float depth = 0;
};

/// The points at which two solid colliders touch.
struct Manifold {
    struct Point {
        /// From each body's centre of mass.
        Vec2 firstArm;
        Vec2 secondArm;
        float depth;
        /// Tells the point from the other, from step to step.
        std::uint8_t feature;
    };

    std::size_t count = 0;
    std::array<Point, 2> points{};
    Spot spot;
    /// As a Patch's. To push where it is not zero would stop a box at each seam of a floor.
    Vec2 clearance;

    bool isGraze() const { return clearance != Vec2{}; }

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
