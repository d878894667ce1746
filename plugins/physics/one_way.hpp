// When a one-way collider is solid.
#pragma once

#include "movers.hpp"
#include "pair.hpp"

namespace graft::physics {

/// A body that is deeper than this in the top of a platform has not landed on it, but is on its way
/// through. An impact leaves a body less deep, and so does a move too short to be searched.
inline constexpr float deepestLanding = 0.03F;

/// Whether a normal that points out of a one-way collider of that body is on its top.
bool isTopOf(const Proxy& platform, Vec2 normal);

// The rest is for a pair that `isOneWay`, and a manifold that has points.

/// The body that touches the other's top, no deeper than `deepest`. Null if neither does.
Proxy* riderOf(const Pair& pair, const Manifold& manifold, float deepest = deepestLanding);

/// The least speed at which they part at a point of the manifold. Below zero they close in.
float partingSpeedOf(const Manifold& manifold, const Twist& first, const Twist& second);

/// Faster than the solver's error, so a body that walks on from a floor does not count as rising.
inline constexpr float risingSpeed = 0.05F;

/// Whether one lands on the other, at those speeds.
bool lands(const Pair& pair, const Manifold& manifold, const Twist& first, const Twist& second);

}  // namespace graft::physics
