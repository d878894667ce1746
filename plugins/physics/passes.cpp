#include "passes.hpp"

#include "limits.hpp"
#include "one_way.hpp"
#include "tracks.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

BoundsTree::Kinds kindsPassedBy(const Proxy& proxy, const Part& part) {
    const BoundsTree::Kinds own = proxy.kindsOf(part);
    if ((own & kinds::trigger) != 0) {
        return kinds::sensed;
    }
    const BoundsTree::Kinds triggers = (own & kinds::sensed) != 0 ? kinds::trigger : 0;
    if ((own & kinds::kinematic) != 0) {
        return triggers | kinds::kinematic | kinds::fixed;
    }
    return (own & kinds::fixed) != 0 ? triggers | kinds::kinematic : triggers;
}

double nextWaypointTime(const Proxy& proxy, double time) {
    const auto next = std::ranges::upper_bound(proxy.track, time, {}, &Waypoint::time);
    return next != proxy.track.end() ? next->time : 1;
}

std::optional<double> firstMeeting(const Pair& pair) {
    for (Interval leg{0, 0}; leg.to < 1;) {
        leg = {leg.to, std::min(nextWaypointTime(*pair.first, leg.to),
                                nextWaypointTime(*pair.second, leg.to))};
        const Interval near = timesNear(pair, leg);
        if (const auto time = near.isEmpty() ? std::nullopt : firstTouch(pair, near)) {
            return time;
        }
    }
    return std::nullopt;
}

}  // namespace

void Passes::find(World world, const std::vector<Proxy*>& moved) {
    atStart_.clear();
    later_.clear();
    for (Proxy* const proxy : moved) {
        // A body that moves by less than half of its thickness can only have grazed what it misses.
        if (travelOf(*proxy) <= (proxy->body.fast ? 0 : proxy->inner)) {
            continue;
        }
        findCandidates(*proxy);
        // Bodies that all cross one point would make a pair of each with each.
        std::size_t crossings = 0;
        for (const Pair& pair : candidates_) {
            const bool doBothMove = !pair.first->track.empty() && !pair.second->track.empty();
            if (doBothMove && crossings == mostOverlaps) {
                errors_->logOnce({world.context(), proxy->actor},
                                 "physics.Body: it crosses too many moving colliders in one step "
                                 "to meet them all; keep them apart with groups and mask");
            } else if (follow(pair) && doBothMove) {
                ++crossings;
            }
        }
    }
    sortByPair(atStart_);
    sortByPair(later_);
}

void Passes::findCandidates(Proxy& proxy) {
    candidates_.clear();
    for (std::uint32_t index = 0; index < proxy.parts.size(); ++index) {
        const Part& part = proxy.parts[index];
        const BoundsTree::Kinds wanted = kindsPassedBy(proxy, part);
        mirror_->tree().forEachNear(part.leaf, part.swept, wanted, [&](BoundsTree::Item item) {
            Proxy& other = mirror_->at(item);
            if (intersect(part.swept, boundsInStep(other, other.parts[item.collider]))) {
                candidates_.push_back(Pair::of(proxy, index, other, item.collider));
            }
        });
    }
    std::ranges::sort(candidates_, {}, &Pair::key);
}

bool Passes::follow(const Pair& pair) {
    const std::optional<double> time = pair.isSpared() ? std::nullopt : firstMeeting(pair);
    if (!time) {
        return false;
    }
    const Manifold manifold =
        pair.trigger ? Manifold() : Manifold::of(pair, placementAt(pair, *time));
    const bool collides =
        manifold.count > 0 && (!pair.isOneWay() || lands(pair, manifold, speedOf(pair.first->body),
                                                         speedOf(pair.second->body)));
    if (pair.trigger || collides) {
        (*time == 0 ? atStart_ : later_).push_back({pair, manifold.spot});
    }
    return *time > 0;
}

}  // namespace graft::physics
