#include "pair.hpp"

#include "patch.hpp"
#include "rounded.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

Vec2 centreOf(const Proxy& proxy, const Part& part) {
    return part.isSymmetric ? part.bounds.centre() : proxy.place.outOf(part.centre);
}

}  // namespace

bool Pair::isSparedByJoint() const {
    return (first->extras && first->extras->spares(second->actor)) ||
           (second->extras && second->extras->spares(first->actor));
}

bool Pair::canMeet() const {
    const Part& one = firstPart();
    const Part& other = secondPart();
    return first->owner != second->owner && (one.groups & other.mask) != 0 &&
           (other.groups & one.mask) != 0 && trigger == (one.trigger || other.trigger) &&
           (trigger || !first->isFixed() || !second->isFixed()) && !isSpared();
}

bool Pair::isValid() const {
    if (first == nullptr || second == nullptr || first->actor >= second->actor ||
        firstCollider >= first->parts.size() || secondCollider >= second->parts.size()) {
        return false;
    }
    const Admission admission = std::max(first->admission, second->admission);
    return (trigger ? admission == Admission::whole : admission != Admission::leftOut) && canMeet();
}

Placement Placement::of(const Pair& pair) {
    const Place& first = pair.first->place;
    const Place& second = pair.second->place;
    const Vec2 origin = pair.first->outer < pair.second->outer ? first.position : second.position;
    return {origin, {first.position - origin, first.turn}, {second.position - origin, second.turn}};
}

Placement Placement::of(const Pair& pair, const Waypoint& first, const Waypoint& second) {
    const Waypoint& smaller = pair.first->outer < pair.second->outer ? first : second;
    const Vec2 origin = toVec2(Vector{smaller.x, smaller.y});
    const auto placeOf = [&](const Proxy& proxy, const Waypoint& at) {
        const Rotation turn = proxy.turnAt(at);
        const Vec2 centre = toVec2(Vector{at.x, at.y} - Vector::of(origin));
        return Place{centre - turn.outOf(proxy.localCentre), turn};
    };
    return {origin, placeOf(*pair.first, first), placeOf(*pair.second, second)};
}

Manifold Manifold::of(const Pair& pair, const Placement& placement) {
    const Patch patch =
        Patch::of(pair.firstPart().hull, placement.first, pair.secondPart().hull, placement.second);
    Manifold manifold;
    if (patch.count == 0) {
        return manifold;
    }
    const Vec2 firstCentre = placement.first.outOf(pair.first->localCentre);
    const Vec2 secondCentre = placement.second.outOf(pair.second->localCentre);
    manifold.count = patch.count;
    for (std::size_t i = 0; i < patch.count; ++i) {
        const Patch::Point& point = patch.points[i];
        manifold.points[i] = {point.position - firstCentre, point.position - secondCentre,
                              point.depth, point.feature};
    }
    const Patch::Point& one = patch.points[0];
    const Patch::Point& other = patch.points[patch.count - 1];
    // Adding zero keeps a minus zero from the game.
    manifold.spot = {placement.origin + 0.5F * (one.position + other.position),
                     patch.normal + Vec2{}, std::max({0.0F, one.depth, other.depth})};
    manifold.clearance = patch.clearance;
    return manifold;
}

std::optional<Spot> overlapOf(const Pair& pair) {
    if (!intersect(pair.firstPart().bounds, pair.secondPart().bounds)) {
        return std::nullopt;
    }
    if (pair.trigger) {
        constexpr float noGap = 1e-6F;
        return overlapsDeeply(pair) || gapOf(pair) <= noGap ? std::optional(Spot{}) : std::nullopt;
    }
    const Manifold manifold = Manifold::of(pair, Placement::of(pair));
    return manifold.count > 0 ? std::optional(manifold.spot) : std::nullopt;
}

bool overlapsDeeply(const Pair& pair) {
    const Part& one = pair.firstPart();
    const Part& other = pair.secondPart();
    const float near = 0.95F * (one.inner + other.inner);
    return (centreOf(*pair.first, one) - centreOf(*pair.second, other)).squaredLength() <
           near * near;
}

float gapOf(const Pair& pair) {
    const Placement placement = Placement::of(pair);
    const Hull& one = pair.firstPart().hull;
    const Hull& other = pair.secondPart().hull;
    const Gap gap = gapBetween(
        Rounded::of(one, placement.first.turn, Vector::of(placement.first.position)),
        Rounded::of(other, placement.second.turn, Vector::of(placement.second.position)));
    return std::max(static_cast<float>(gap.way.length()) - (one.radius + other.radius), 0.0F);
}

void sortByPair(std::vector<Overlap>& overlaps) {
    const auto keyOf = [](const Overlap& overlap) { return overlap.pair.key(); };
    if (!std::ranges::is_sorted(overlaps, {}, keyOf)) {
        std::ranges::stable_sort(overlaps, {}, keyOf);
    }
    const auto kept = std::unique(
        overlaps.rbegin(), overlaps.rend(),
        [&](const Overlap& one, const Overlap& other) { return keyOf(one) == keyOf(other); });
    overlaps.erase(overlaps.begin(), kept.base());
}

}  // namespace graft::physics
