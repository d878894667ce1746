#include "pair.hpp"

#include "capsules.hpp"

#include <box2d/b2_distance.h>

#include <algorithm>

namespace graft::physics {
namespace {

std::uint8_t featureOf(const b2ContactFeature& feature) {
    static_assert(b2_maxPolygonVertices <= 8);
    return static_cast<std::uint8_t>(feature.indexA | feature.indexB << 3U | feature.typeA << 6U |
                                     feature.typeB << 7U);
}

// A circle rests a little inside a polygon's skin. So it would bump into the corner of the next
// tile of a floor, though it is above that tile's face. Such a contact counts as one with the face.
void passOverCorner(b2Manifold& manifold, const b2PolygonShape& polygon, b2Vec2 centre,
                    float radius) {
    const b2Vec2 face = *std::ranges::max_element(
        polygon.m_normals, polygon.m_normals + polygon.m_count, {},
        [&](b2Vec2 normal) { return b2Dot(normal, manifold.localNormal); });
    if (b2Dot(face, centre - manifold.localPoint) >= radius - b2_linearSlop) {
        manifold.localNormal = face;
    }
}

/// The form of `one` must not come before that of `other` in Part::form.
void collide(b2Manifold& manifold, const Part& one, const b2Transform& here, const Part& other,
             const b2Transform& there) {
    const auto* polygon = std::get_if<b2PolygonShape>(&one.form);
    const auto* circle = std::get_if<b2CircleShape>(&other.form);
    if (const auto* capsule = std::get_if<CapsuleShape>(&one.form)) {
        collideCapsule(manifold, *capsule, here, other, there);
    } else if (polygon == nullptr) {
        b2CollideCircles(&manifold, &std::get<b2CircleShape>(one.form), here, circle, there);
    } else if (circle != nullptr) {
        b2CollidePolygonAndCircle(&manifold, polygon, here, circle, there);
        if (manifold.pointCount > 0) {
            passOverCorner(manifold, *polygon, b2MulT(here, b2Mul(there, circle->m_p)),
                           circle->m_radius);
        }
    } else {
        b2CollidePolygons(&manifold, polygon, here, &std::get<b2PolygonShape>(other.form), there);
    }
}

/// From the end of the manifold's face to the nearest of its points, if they all lie beyond that.
b2Vec2 clearanceOf(const b2Manifold& manifold, const b2PolygonShape& polygon,
                   const b2Transform& withFace, const b2Transform& withPoints) {
    const b2Vec2* const normals = polygon.m_normals;
    const auto face = std::ranges::max_element(
                          normals, normals + polygon.m_count, {},
                          [&](b2Vec2 normal) { return b2Dot(normal, manifold.localNormal); }) -
                      normals;
    const b2Vec2 along = b2Cross(1, manifold.localNormal);
    const float half = b2Dot(along, manifold.localPoint - polygon.m_vertices[face]);
    const auto offsetOf = [&](const b2ManifoldPoint& point) {
        return b2Dot(along,
                     b2MulT(withFace, b2Mul(withPoints, point.localPoint)) - manifold.localPoint);
    };
    const float one = offsetOf(manifold.points[0]);
    const float other = offsetOf(manifold.points[manifold.pointCount - 1]);
    const float beyond =
        std::max(std::min(one, other) - half, 0.0F) + std::min(std::max(one, other) + half, 0.0F);
    return beyond * b2Mul(withFace.q, along);
}

b2Vec2 centreOf(const Proxy& proxy, const Part& part) {
    return part.isSymmetric ? part.bounds.GetCenter()
                            : b2Mul(proxy.place, std::get<b2PolygonShape>(part.form).m_centroid);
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
    const b2Transform& first = pair.first->place;
    const b2Transform& second = pair.second->place;
    const b2Vec2 origin = pair.first->outer < pair.second->outer ? first.p : second.p;
    return {origin, {first.p - origin, first.q}, {second.p - origin, second.q}};
}

Placement Placement::of(const Pair& pair, const Waypoint& first, const Waypoint& second) {
    const Waypoint& smaller = pair.first->outer < pair.second->outer ? first : second;
    const b2Vec2 origin(static_cast<float>(smaller.x), static_cast<float>(smaller.y));
    const auto placeOf = [&](const Proxy& proxy, const Waypoint& at) {
        const b2Rot turn =
            at.angle == proxy.angle ? proxy.place.q : b2Rot(static_cast<float>(at.angle));
        const b2Vec2 centre(static_cast<float>(at.x - origin.x),
                            static_cast<float>(at.y - origin.y));
        return b2Transform(centre - b2Mul(turn, proxy.localCentre), turn);
    };
    return {origin, placeOf(*pair.first, first), placeOf(*pair.second, second)};
}

Manifold Manifold::of(const Pair& pair, const Placement& placement) {
    const bool isSwapped = pair.firstPart().form.index() < pair.secondPart().form.index();
    const Part& one = isSwapped ? pair.secondPart() : pair.firstPart();
    const Part& other = isSwapped ? pair.firstPart() : pair.secondPart();
    const b2Transform& here = isSwapped ? placement.second : placement.first;
    const b2Transform& there = isSwapped ? placement.first : placement.second;
    b2Manifold local{};
    collide(local, one, here, other, there);
    Manifold manifold;
    if (local.pointCount == 0) {
        return manifold;
    }
    b2WorldManifold placed{};
    placed.Initialize(&local, here, one.shape().m_radius, there, other.shape().m_radius);
    const b2Vec2 firstCentre = b2Mul(placement.first, pair.first->localCentre);
    const b2Vec2 secondCentre = b2Mul(placement.second, pair.second->localCentre);
    manifold.count = static_cast<std::size_t>(local.pointCount);
    for (std::size_t i = 0; i < manifold.count; ++i) {
        manifold.points[i] = {placed.points[i] - firstCentre, placed.points[i] - secondCentre,
                              -placed.separations[i], featureOf(local.points[i].id.cf)};
    }
    const std::size_t last = manifold.count - 1;
    manifold.spot = {placement.origin + 0.5F * (placed.points[0] + placed.points[last]),
                     isSwapped ? b2Vec2(0, 0) - placed.normal : placed.normal,
                     std::max({0.0F, -placed.separations[0], -placed.separations[last]})};
    // Deeper than the skins, the polygons themselves overlap.
    if (const auto* polygon = std::get_if<b2PolygonShape>(&other.form);
        polygon != nullptr && manifold.spot.depth < 2 * b2_polygonRadius &&
        std::holds_alternative<b2PolygonShape>(one.form)) {
        manifold.clearance =
            local.type == b2Manifold::e_faceA
                ? clearanceOf(local, std::get<b2PolygonShape>(one.form), here, there)
                : -clearanceOf(local, *polygon, there, here);
    }
    return manifold;
}

std::optional<Spot> overlapOf(const Pair& pair) {
    if (!intersect(pair.firstPart().bounds, pair.secondPart().bounds)) {
        return std::nullopt;
    }
    if (pair.trigger) {
        return overlapsDeeply(pair) || gapOf(pair) <= 10 * b2_epsilon ? std::optional(Spot{})
                                                                      : std::nullopt;
    }
    const Manifold manifold = Manifold::of(pair, Placement::of(pair));
    return manifold.count > 0 ? std::optional(manifold.spot) : std::nullopt;
}

bool overlapsDeeply(const Pair& pair) {
    const Part& one = pair.firstPart();
    const Part& other = pair.secondPart();
    const float near = 0.95F * (one.inner + other.inner);
    return b2DistanceSquared(centreOf(*pair.first, one), centreOf(*pair.second, other)) <
           near * near;
}

float gapOf(const Pair& pair) {
    const Placement placement = Placement::of(pair);
    b2DistanceInput input;
    input.proxyA.Set(&pair.firstPart().shape(), 0);
    input.proxyB.Set(&pair.secondPart().shape(), 0);
    input.transformA = placement.first;
    input.transformB = placement.second;
    input.useRadii = true;
    b2SimplexCache cache{};
    b2DistanceOutput output{};
    b2Distance(&output, &cache, &input);
    return output.distance;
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
