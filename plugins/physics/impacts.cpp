#include "impacts.hpp"

#include "one_way.hpp"
#include "tracks.hpp"

#include <algorithm>
#include <span>

namespace graft::physics {
namespace {

/// The solver mends an overlap this shallow, so a shorter way needs no search.
constexpr float harmlessDepth = 0.02F;

/// After this many in a step, a body keeps its speed, but waits where it is for the next step.
constexpr std::size_t mostImpacts = 16;

/// Each impact in a crowd of fast bodies has the whole crowd searched again. These many
/// comparisons, and some for each body that searches, are spent on that in a step.
constexpr std::size_t mostComparisons = 250'000;
constexpr std::size_t comparisonsForBody = 256;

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

/// The part of `times` in which two colliders that touch at its start need watching. It is empty if
/// the solver deals with them. It leaves out a harmless beginning, so that a spinning body between
/// two others gets ahead with each impact.
Interval timesAtRisk(const Pair& pair, Interval times) {
    const Manifold manifold = Manifold::of(pair, placementAt(pair, times.from));
    if (manifold.count == 0) {
        return times;
    }
    const bool areBothDynamic = pair.first->isDynamic() && pair.second->isDynamic();
    const float sunk =
        harmlessDepth +
        (areBothDynamic ? 0 : std::min(pair.firstPart().inner, pair.secondPart().inner));
    const float approach = approachOf(pair, times, manifold.spot.normal);
    return manifold.spot.depth > sunk || approach < harmlessDepth
               ? Interval{1, 0}
               : Interval{times.at(harmlessDepth / 2 / approach), times.to};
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

/// Has a body wait at its place of that time. It keeps its speed.
void halt(Proxy& proxy, double time) {
    const Waypoint at = waypointAt(proxy, time);
    proxy.track.back() = at;
    proxy.track.push_back({1, at.x, at.y, at.angle});
}

/// Moves the last leg of the track.
void nudge(Proxy& proxy, Vec2 shift) {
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
    std::size_t allowed = mostComparisons;
    for (const Mover& mover : movers_->all()) {
        Proxy& proxy = *mover.proxy;
        if (proxy.admission != Admission::leftOut &&
            travelOf(proxy) > std::min(harmlessDepth, proxy.inner)) {
            search(proxy, 0);
            allowed += comparisonsForBody;
        }
    }
    comparisons_ = 0;
    while (!due_.empty()) {
        std::pop_heap(due_.begin(), due_.end());
        const Impact impact = due_.back();
        due_.pop_back();
        settle(impact, comparisons_ > allowed, dt);
    }
    sortByPair(collided_);
    return collided_;
}

void Impacts::settle(const Impact& impact, bool isCrowded, float dt) {
    const Pair& pair = impact.pair;
    const bool isFirstSame = pair.first->track.size() == impact.waypoints[0];
    const bool isSecondSame = pair.second->track.size() == impact.waypoints[1];
    const bool isFinderSame = impact.finder == pair.first ? isFirstSame : isSecondSame;
    if (isCrowded && pair.first->isDynamic() && pair.second->isDynamic()) {
        if (isFinderSame) {
            halt(*impact.finder, impact.time);
        }
    } else if (isFirstSame && isSecondSame) {
        collide(pair, impact.time, dt);
    } else if (impact.finder->isDynamic() && isFinderSame) {
        search(*impact.finder, impact.time);
    }
}

void Impacts::findCandidates(Proxy& proxy, BoundsTree::Kinds among, double now) {
    candidates_.clear();
    for (std::uint32_t index = 0; index < proxy.parts.size(); ++index) {
        const Part& part = proxy.parts[index];
        const BoundsTree::Kinds wanted = part.trigger ? 0 : among;
        const Bounds& bounds = boundsInStep(proxy, part);
        mirror_->tree().forEachNear(part.leaf, bounds, wanted, [&](BoundsTree::Item item) {
            Proxy& other = mirror_->at(item);
            if ((canBeDeflected(proxy) || canBeDeflected(other)) &&
                intersect(bounds, boundsInStep(other, other.parts[item.collider]))) {
                ++comparisons_;
                const Pair pair = Pair::of(proxy, index, other, item.collider);
                if (const Interval times = timesNear(pair, {now, 1});
                    !times.isEmpty() && !pair.isSpared()) {
                    candidates_.push_back({times, pair});
                }
            }
        });
    }
    std::ranges::sort(candidates_, {}, [](const Candidate& candidate) {
        return std::pair(candidate.times.from, candidate.pair.key());
    });
}

bool Impacts::isSolid(const Pair& pair, const Manifold& manifold) const {
    return !pair.isOneWay() ||
           lands(pair, manifold, movers_->of(*pair.first).speed, movers_->of(*pair.second).speed);
}

std::optional<double> Impacts::timeOfImpact(const Pair& pair, double now, Interval near) const {
    near = near.from == now ? timesAtRisk(pair, near) : near;
    const std::optional<double> time = near.isEmpty() ? std::nullopt : firstTouch(pair, near);
    if (!time) {
        return std::nullopt;
    }
    const Manifold manifold = Manifold::of(pair, placementAt(pair, *time));
    if (manifold.count == 0) {
        // With no point to push at, the same impact would be found again and again.
        return *time == now ? std::nullopt : time;
    }
    const Vec2 aside = toVec2(Vector::of(manifold.clearance).direction());
    const float clearance = manifold.clearance.length();
    const Interval rest{*time, near.to};
    const bool slidesPast =
        manifold.isGraze() && (approachOf(pair, rest, aside) < clearance ||
                               approachOf(pair, rest, manifold.spot.normal) < restingDepth);
    return slidesPast || !isSolid(pair, manifold) ? std::nullopt : time;
}

// Nothing deflects a kinematic body, so all of its impacts happen. Of others only the first does.
void Impacts::search(Proxy& proxy, double now) {
    const auto schedule = [&](const Impact& impact) {
        due_.push_back(impact);
        std::push_heap(due_.begin(), due_.end());
    };
    findCandidates(proxy, kindsHitBy(proxy), now);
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

void Impacts::constrain(const Pair& pair, const Manifold& manifold, double time) {
    constraints_.emplace_back(pair, manifold, movers_->of(*pair.first), movers_->of(*pair.second))
        .aimAt(time);
    collided_.push_back({pair, manifold.spot});
}

// A box that lands on two tiles must not be sent spinning by the first.
void Impacts::constrainSurroundings(Proxy& proxy, const Pair& hit, double time) {
    constexpr std::size_t mostConstraints = 32;
    findCandidates(proxy, kinds::fixed | kinds::kinematic, time);
    for (const auto& [times, pair] : candidates_) {
        if (times.from > time || constraints_.size() >= mostConstraints) {
            return;
        }
        if (pair.key() != hit.key()) {
            const Manifold manifold = Manifold::of(pair, placementAt(pair, time));
            if (manifold.count > 0 && !manifold.isGraze() && isSolid(pair, manifold)) {
                constrain(pair, manifold, time);
            }
        }
    }
}

void Impacts::collide(const Pair& pair, double time, float dt) {
    constexpr int rounds = 8;
    const std::array<Proxy*, 2> both{pair.first, pair.second};
    const std::span pushed(both.begin() + (pair.first->isDynamic() ? 0 : 1),
                           both.end() - (pair.second->isDynamic() ? 0 : 1));
    for (Proxy* const proxy : pushed) {
        movers_->add(*proxy);
    }
    constraints_.clear();
    const Manifold manifold = Manifold::of(pair, placementAt(pair, time));
    if (manifold.count > 0) {
        constrain(pair, manifold, time);
    }
    for (Proxy* const proxy : pushed) {
        constrainSurroundings(*proxy, pair, time);
    }
    for (int round = 0; round < rounds; ++round) {
        for (Constraint& constraint : constraints_) {
            constraint.solveSpeeds();
        }
    }
    for (Proxy* const proxy : pushed) {
        deflect(movers_->of(*proxy), waypointAt(*proxy, time), dt);
    }
    // The next search must begin with them no deeper than at rest. Bodies that bounce clear are not
    // lifted, or each bounce would add height.
    const bool bounces = manifold.count > 0 && constraints_.front().bounces();
    const bool needsRoom =
        !bounces || approachOf(pair, {time, 1}, manifold.spot.normal) >= harmlessDepth;
    const float room = std::clamp(manifold.spot.depth - restingDepth, 0.0F, harmlessDepth) /
                       (pair.first->inverseMass + pair.second->inverseMass);
    for (Proxy* const proxy : pushed) {
        if (needsRoom) {
            const float away = proxy == pair.first ? -room : room;
            nudge(*proxy, away * proxy->inverseMass * manifold.spot.normal);
        }
        mirror_->coverTrack(*proxy);
    }
    for (Proxy* const proxy : pushed) {
        search(*proxy, time);
    }
}

}  // namespace graft::physics
