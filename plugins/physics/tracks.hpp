// Where bodies are during a step. Between two waypoints a body moves and turns evenly.
#pragma once

#include "pair.hpp"

#include <optional>

namespace graft::physics {

inline Vec2 shiftBetween(const Waypoint& from, const Waypoint& to) {
    return {static_cast<float>(to.x - from.x), static_cast<float>(to.y - from.y)};
}

Waypoint waypointAt(const Proxy& proxy, double time);
Placement placementAt(const Pair& pair, double time);

/// No less than the way of any point of its outline.
float travelOf(const Proxy& proxy);

/// The bounds of a part along its body's whole track.
Bounds sweptBounds(const Proxy& proxy, const Part& part);

inline const Bounds& boundsInStep(const Proxy& proxy, const Part& part) {
    return proxy.track.empty() ? part.bounds : part.swept;
}

// The rest takes times within which neither track has a waypoint.

/// The times at which the bounds of the two colliders may overlap.
Interval timesNear(const Pair& pair, Interval times);

/// No less than how far the two colliders move toward each other along `normal`.
float approachOf(const Pair& pair, Interval times, Vec2 normal);

/// The first time at which they touch. Solid ones are then a little deeper in each other than at
/// rest, so that a body which slides along a floor does not catch on the floor's seams.
std::optional<double> firstTouch(const Pair& pair, Interval times);

}  // namespace graft::physics
