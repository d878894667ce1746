#include "impacts.hpp"

#include "constraint.hpp"
#include "tracks.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

/// The solver mends an overlap this shallow, so a shorter way needs no search.
constexpr float harmlessDepth = 0.02F;

/// After this many in a step, a body keeps its speed, but waits where it is for the next step.
constexpr std::size_t mostImpacts = 16;

/// A track begins with two waypoints, and each impact adds one.
bool canBeDeflected(const Proxy& proxy) {
    return proxy.isDynamic() && proxy.track.size() < 2 + mostImpacts;
}

BoundsTree::Kinds kindsHitBy(const Proxy& proxy) {
    if (!proxy.isDynamic()) {
        return kinds::dynamic;
    }
    return kinds::fixed | kinds::kinematic | (proxy.body.fast ? kinds::dynamic : kinds::fast);
}

/// `near` is a part of the time from `now` on.
std::optional<double> timeOfImpact(const Pair& pair, double now, Interval near) {
    if (near.from > now) {
        return firstTouch(pair, near);
    }
    const Manifold manifold = Manifold::of(pair, placementAt(pair, now));
    const bool areBothDynamic = pair.first->isDynamic() && pair.second->isDynamic();
    const bool isSunk =
        manifold.spot.depth >
        (areBothDynamic ? 0 : std::min(pair.firstPart().inner, pair.secondPart().inner)) +
            harmlessDepth;
    if (manifold.count > 0 &&
        (isSunk || approachOf(pair, near, manifold.spot.normal) < harmlessDepth)) {
        return std::nullopt;
    }
    const std::optional<double> time = firstTouch(pair, near);
    // With no point to push at, the same impact would be found again and again.
    return manifold.count == 0 && time == now ? std::nullopt : time;
}

/// Ends the track at `at`, and lays the rest from there.
void deflect(Mover& mover, const Waypoint& at, float dt) {
    std::vector<Waypoint>& track = mover.proxy->track;
    if (track.empty()) {
        track.push_back(mover.proxy->here());
    } else {
        track.pop_back();
    }
    mover.headOn(at, dt);
    if (!canBeDeflected(*mover.proxy)) {
        track.back() = {1, at.x, at.y, at.angle};
    }
}

/// Moves the last leg of the track.
void nudge(Proxy& proxy, b2Vec2 shift) {
    for (std::size_t i = proxy.track.size() - 2; i < proxy.track.size(); ++i) {
        proxy.track[i].x += shift.x;
        proxy.track[i].y += shift.y;
    }
}

}  // namespace

bool Impacts::Impact::operator<(const Impact& other) const {
    return std::tuple(other.time, other.pair.key(), other.finder->actor) <
           std::tuple(time, pair.key(), finder->actor);
}

const std::vector<Overlap>& Impacts::resolve(float dt) {
    collided_.clear();
    for (const Mover& mover : movers_->all()) {
        if (!mover.proxy->track.empty()) {
            mirror_->coverTrack(*mover.proxy);
        }
    }
    for (const Mover& mover : movers_->all()) {
        Proxy& proxy = *mover.proxy;
        if (proxy.admission != Admission::leftOut &&
            travelOf(proxy) > std::min(harmlessDepth, proxy.inner)) {
            search(proxy, 0);
        }
    }
    while (!due_.empty()) {
        std::pop_heap(due_.begin(), due_.end());
        const Impact impact = due_.back();
        due_.pop_back();
        const bool isFirstSame = impact.pair.first->track.size() == impact.waypoints[0];
        const bool isSecondSame = impact.pair.second->track.size() == impact.waypoints[1];
        if (isFirstSame && isSecondSame) {
            collide(impact.pair, impact.time, dt);
        } else if (impact.finder->isDynamic() &&
                   (impact.finder == impact.pair.first ? isFirstSame : isSecondSame)) {
            search(*impact.finder, impact.time);
        }
    }
    sortByPair(collided_);
    return collided_;
}

void Impacts::findCandidates(Proxy& proxy, double now) {
    candidates_.clear();
    for (std::uint32_t index = 0; index < proxy.parts.size(); ++index) {
        const Part& part = proxy.parts[index];
        const BoundsTree::Kinds wanted = part.trigger ? 0 : kindsHitBy(proxy);
        mirror_->tree().forEachNear(part.leaf, part.swept, wanted, [&](BoundsTree::Item item) {
            Proxy& other = mirror_->at(item);
            if ((canBeDeflected(proxy) || canBeDeflected(other)) &&
                intersect(part.swept, boundsInStep(other, other.parts[item.collider]))) {
                const Pair pair = Pair::of(proxy, index, other, item.collider);
                if (const Interval times = timesNear(pair, {now, 1}); !times.isEmpty()) {
                    candidates_.push_back({times, pair});
                }
            }
        });
    }
    std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
        return std::pair(candidate.times.from, candidate.pair.key());
    });
}

// Nothing deflects a kinematic body, so all of its impacts happen. Of others only the first does.
void Impacts::search(Proxy& proxy, double now) {
    const auto schedule = [&](const Impact& impact) {
        due_.push_back(impact);
        std::push_heap(due_.begin(), due_.end());
    };
    findCandidates(proxy, now);
    std::optional<Impact> earliest;
    for (const auto& [times, pair] : candidates_) {
        if (earliest && earliest->time <= times.from) {
            break;
        }
        const std::optional<double> time = timeOfImpact(pair, now, times);
        if (!time || *time >= 1) {
            continue;
        }
        const Impact impact{
            *time, pair, &proxy, {pair.first->track.size(), pair.second->track.size()}};
        if (!proxy.isDynamic()) {
            schedule(impact);
        } else if (!earliest || *earliest < impact) {
            earliest = impact;
        }
    }
    if (earliest) {
        schedule(*earliest);
    }
}

void Impacts::collide(const Pair& pair, double time, float dt) {
    constexpr int rounds = 6;
    std::array<Proxy*, 2> pushed{pair.first, pair.second};
    for (Proxy*& proxy : pushed) {
        proxy = proxy->isDynamic() ? movers_->add(*proxy).proxy : nullptr;
    }
    Mover& first = movers_->of(*pair.first);
    Mover& second = movers_->of(*pair.second);
    const Manifold manifold = Manifold::of(pair, placementAt(pair, time));
    if (manifold.count > 0) {
        Constraint constraint(pair, manifold, first, second);
        constraint.aimAt(time);
        for (int round = 0; round < rounds; ++round) {
            constraint.solveSpeeds();
        }
        collided_.push_back({pair, manifold.spot});
    }
    for (Proxy* const proxy : pushed) {
        if (proxy != nullptr) {
            deflect(movers_->of(*proxy), waypointAt(*proxy, time), dt);
        }
    }
    // Bodies that turn may meet again. A search finds that only if it begins with them less deep.
    const bool needsRoom = approachOf(pair, {time, 1}, manifold.spot.normal) >= harmlessDepth;
    const float room = std::clamp(manifold.spot.depth - restingDepth, 0.0F, harmlessDepth) /
                       (first.inverseMass + second.inverseMass);
    for (Proxy* const proxy : pushed) {
        if (proxy != nullptr && needsRoom) {
            const float away = proxy == pair.first ? -room : room;
            nudge(*proxy, away * proxy->inverseMass * manifold.spot.normal);
        }
        if (proxy != nullptr) {
            mirror_->coverTrack(*proxy);
        }
    }
    for (Proxy* const proxy : pushed) {
        if (proxy != nullptr) {
            search(*proxy, time);
        }
    }
}

}  // namespace graft::physics
