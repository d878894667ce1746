#include "one_way.hpp"

namespace graft::physics {

bool isTopOf(const Proxy& platform, Vec2 normal) {
    // So that a surface at just that slope counts, however it is rounded.
    constexpr float tolerance = 1e-4F;
    const float slope = platform.extras->oneWay().value_or(OneWay{}).slope;
    const float up = platform.place.turn.into(normal).y;
    return (platform.pose.scale.y < 0 ? -up : up) >= math::cos(radiansOf(slope)) - tolerance;
}

Proxy* riderOf(const Pair& pair, const Manifold& manifold, float deepest) {
    const Spot& spot = manifold.spot;
    if (spot.depth > deepest) {
        return nullptr;
    }
    if (pair.firstPart().isOneWay && isTopOf(*pair.first, spot.normal)) {
        return pair.second;
    }
    return pair.secondPart().isOneWay && isTopOf(*pair.second, -spot.normal) ? pair.first : nullptr;
}

float partingSpeedOf(const Manifold& manifold, const Twist& first, const Twist& second) {
    float least = largestFloat;
    for (std::size_t i = 0; i < manifold.count; ++i) {
        const Manifold::Point& point = manifold.points[i];
        const Vec2 parting = second.linear + second.angular * point.secondArm.left() -
                             first.linear - first.angular * point.firstArm.left();
        least = std::min(least, manifold.spot.normal.dot(parting));
    }
    return least;
}

bool lands(const Pair& pair, const Manifold& manifold, const Twist& first, const Twist& second) {
    const Proxy* const rider = riderOf(pair, manifold);
    return rider != nullptr && rider->drop == Drop::none &&
           partingSpeedOf(manifold, first, second) <= risingSpeed;
}

}  // namespace graft::physics
