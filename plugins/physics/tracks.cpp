#include "tracks.hpp"

#include <box2d/b2_time_of_impact.h>

#include <numbers>

namespace graft::physics {
namespace {

/// How far turning can take the part out of its present bounds, anywhere on the track.
float slackOf(const Proxy& proxy, const Part& part) {
    double turn = 0;
    for (std::size_t i = 1; i < proxy.track.size(); ++i) {
        turn += std::abs(proxy.track[i].angle - proxy.track[i - 1].angle);
    }
    return static_cast<float>(std::min(turn, 2.0)) * part.reach;
}

/// One body's way in some part of the step.
struct Leg {
    Waypoint from;
    Waypoint to;

    Leg(const Proxy& proxy, Interval times)
        : from(waypointAt(proxy, times.from)), to(waypointAt(proxy, times.to)) {}

    float turn() const { return static_cast<float>(std::abs(to.angle - from.angle)); }

    /// Small numbers keep the floats precise, or Box2D's search would not converge.
    b2Sweep seenFrom(const Waypoint& origin, const Proxy& proxy) const {
        constexpr double circle = 2 * std::numbers::pi;
        const double whole = circle * std::floor(from.angle / circle);
        return {proxy.localCentre,
                shiftBetween(origin, from),
                shiftBetween(origin, to),
                static_cast<float>(from.angle - whole),
                static_cast<float>(to.angle - whole),
                0};
    }
};

std::optional<double> firstTouchInSmallTurn(const Pair& pair, Interval times) {
    const Leg first(*pair.first, times);
    const Leg second(*pair.second, times);
    const Waypoint& origin = pair.first->outer < pair.second->outer ? first.from : second.from;
    b2TOIInput input{};
    input.proxyA.Set(&pair.firstPart().shape(), 0);
    input.proxyB.Set(&pair.secondPart().shape(), 0);
    // Box2D stops at this depth, but a trigger is met at its outline.
    input.proxyA.m_radius += pair.trigger ? 3 * b2_linearSlop : 0;
    input.sweepA = first.seenFrom(origin, *pair.first);
    input.sweepB = second.seenFrom(origin, *pair.second);
    input.tMax = 1;
    b2TOIOutput output{};
    b2TimeOfImpact(&output, &input);
    // Where the search gives up, it has still found a time before which they are apart.
    return output.state != b2TOIOutput::e_separated ? std::optional(times.at(output.t))
                                                    : std::nullopt;
}

}  // namespace

Waypoint waypointAt(const Proxy& proxy, double time) {
    if (proxy.track.empty()) {
        Waypoint here = proxy.here();
        here.time = time;
        return here;
    }
    std::size_t last = proxy.track.size() - 1;
    while (last > 0 && proxy.track[last].time > time) {
        --last;
    }
    const Waypoint& from = proxy.track[last];
    if (last + 1 == proxy.track.size()) {
        return from;
    }
    const Waypoint& to = proxy.track[last + 1];
    const double share = (time - from.time) / (to.time - from.time);
    return {time, from.x + share * (to.x - from.x), from.y + share * (to.y - from.y),
            from.angle + share * (to.angle - from.angle)};
}

Placement placementAt(const Pair& pair, double time) {
    return Placement::of(pair, waypointAt(*pair.first, time), waypointAt(*pair.second, time));
}

float travelOf(const Proxy& proxy) {
    float travel = 0;
    for (std::size_t i = 1; i < proxy.track.size(); ++i) {
        const Waypoint& from = proxy.track[i - 1];
        const Waypoint& to = proxy.track[i];
        travel += shiftBetween(from, to).Length() +
                  static_cast<float>(std::abs(to.angle - from.angle)) * proxy.reach;
    }
    return travel;
}

b2AABB sweptBounds(const Proxy& proxy, const Part& part) {
    const Waypoint here = proxy.here();
    b2AABB swept = part.bounds;
    for (const Waypoint& each : proxy.track) {
        swept = joined(swept, shifted(part.bounds, shiftBetween(here, each)));
    }
    return widened(swept, slackOf(proxy, part));
}

Interval timesNear(const Pair& pair, Interval times) {
    const Leg first(*pair.first, times);
    const Leg second(*pair.second, times);
    const Waypoint firstNow = pair.first->here();
    const Waypoint secondNow = pair.second->here();
    const b2AABB& one = pair.firstPart().bounds;
    const b2AABB other =
        widened(pair.secondPart().bounds,
                slackOf(*pair.first, pair.firstPart()) + slackOf(*pair.second, pair.secondPart()));
    const b2Vec2 low = one.lowerBound - other.upperBound;
    const b2Vec2 high = one.upperBound - other.lowerBound;
    Interval shares;
    const auto clip = [&](double Waypoint::*axis, float least, float most) {
        const double start = second.from.*axis - first.from.*axis;
        shares.clip(start - (secondNow.*axis - firstNow.*axis),
                    second.to.*axis - first.to.*axis - start, least, most);
    };
    clip(&Waypoint::x, low.x, high.x);
    clip(&Waypoint::y, low.y, high.y);
    return shares.isEmpty() ? shares : Interval{times.at(shares.from), times.at(shares.to)};
}

float approachOf(const Pair& pair, Interval times, b2Vec2 normal) {
    const Leg first(*pair.first, times);
    const Leg second(*pair.second, times);
    const b2Vec2 closing =
        shiftBetween(first.from, first.to) - shiftBetween(second.from, second.to);
    return std::max(0.0F, b2Dot(normal, closing)) + first.turn() * pair.firstPart().reach +
           second.turn() * pair.secondPart().reach;
}

// Box2D looks at where a corner ends up, so it misses a corner that swings in and out again.
std::optional<double> firstTouch(const Pair& pair, Interval times) {
    constexpr float smallTurn = 0.6F;
    constexpr float mostPieces = 12;
    const auto turnOf = [&](const Proxy& proxy, const Part& part) {
        // At the end of a longer arm a float is too coarse, and each piece would search in vain.
        constexpr float longestArm = 1000;
        return part.reach > 0 && part.reach < longestArm ? Leg(proxy, times).turn() : 0;
    };
    const float turn =
        turnOf(*pair.first, pair.firstPart()) + turnOf(*pair.second, pair.secondPart());
    const int pieces = 1 + static_cast<int>(std::min(turn / smallTurn, mostPieces));
    for (int piece = 0; piece < pieces; ++piece) {
        const Interval part{times.at(static_cast<double>(piece) / pieces),
                            times.at(static_cast<double>(piece + 1) / pieces)};
        if (const std::optional<double> time = firstTouchInSmallTurn(pair, part)) {
            return time;
        }
    }
    return std::nullopt;
}

}  // namespace graft::physics
