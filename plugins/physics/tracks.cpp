#include "tracks.hpp"

#include "approach.hpp"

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

    Passage passageOf(const Proxy& proxy, const Part& part) const {
        return {.hull = &part.hull,
                .pivot = proxy.localCentre,
                .start = {from.x, from.y},
                .shift = {to.x - from.x, to.y - from.y},
                .angle = from.angle,
                .rotation = proxy.turnAt(from),
                .turn = to.angle - from.angle};
    }
};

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
        travel += shiftBetween(from, to).length() +
                  static_cast<float>(std::abs(to.angle - from.angle)) * proxy.reach;
    }
    return travel;
}

Bounds sweptBounds(const Proxy& proxy, const Part& part) {
    const Waypoint here = proxy.here();
    Bounds swept = part.bounds;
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
    const Bounds& one = pair.firstPart().bounds;
    const Bounds other =
        widened(pair.secondPart().bounds,
                slackOf(*pair.first, pair.firstPart()) + slackOf(*pair.second, pair.secondPart()));
    const Vec2 low = one.low - other.high;
    const Vec2 high = one.high - other.low;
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

float approachOf(const Pair& pair, Interval times, Vec2 normal) {
    const Leg first(*pair.first, times);
    const Leg second(*pair.second, times);
    const Vec2 closing = shiftBetween(first.from, first.to) - shiftBetween(second.from, second.to);
    return std::max(0.0F, normal.dot(closing)) + first.turn() * pair.firstPart().reach +
           second.turn() * pair.secondPart().reach;
}

std::optional<double> firstTouch(const Pair& pair, Interval times) {
    const Part& one = pair.firstPart();
    const Part& other = pair.secondPart();
    const float depth = pair.trigger ? 0 : 3 * restingDepth;
    const std::optional<double> share =
        timeOfApproach(Leg(*pair.first, times).passageOf(*pair.first, one),
                       Leg(*pair.second, times).passageOf(*pair.second, other),
                       std::max(one.hull.radius + other.hull.radius - depth, restingDepth));
    return share ? std::optional(times.at(*share)) : std::nullopt;
}

}  // namespace graft::physics
