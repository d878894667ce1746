#include "capsules.hpp"

#include <box2d/b2_distance.h>

namespace graft::physics {
namespace {

/// A polygon without its skin, or a capsule's axis, which has a face on each side.
struct Skeleton {
    std::array<b2Vec2, b2_maxPolygonVertices> corners{};
    std::array<b2Vec2, b2_maxPolygonVertices> normals{};
    std::size_t count = 2;

    Skeleton(b2Vec2 from, b2Vec2 to) : corners{from, to} {
        normals[0] = toBox2d(-Vector::of(to - from).direction({1, 0}).left());
        normals[1] = -normals[0];
    }

    explicit Skeleton(const b2PolygonShape& polygon)
        : count(static_cast<std::size_t>(polygon.m_count)) {
        std::copy_n(polygon.m_vertices, count, corners.begin());
        std::copy_n(polygon.m_normals, count, normals.begin());
    }

    std::size_t after(std::size_t index) const { return index + 1 < count ? index + 1 : 0; }

    /// The index of the vector that goes least far along a direction.
    std::size_t least(const std::array<b2Vec2, b2_maxPolygonVertices>& among, b2Vec2 along) const {
        std::size_t found = 0;
        for (std::size_t i = 1; i < count; ++i) {
            found = b2Dot(along, among[i]) < b2Dot(along, among[found]) ? i : found;
        }
        return found;
    }
};

/// A face of one skeleton, and how far outside of it the whole other skeleton is.
struct Face {
    std::size_t index = 0;
    float separation = -b2_maxFloat;
};

Face clearestFace(const Skeleton& own, const Skeleton& other) {
    Face best;
    for (std::size_t i = 0; i < own.count; ++i) {
        const b2Vec2 nearest = other.corners[other.least(other.corners, own.normals[i])];
        const float separation = b2Dot(own.normals[i], nearest - own.corners[i]);
        best = separation > best.separation ? Face{i, separation} : best;
    }
    return best;
}

void addPoint(b2Manifold& manifold, b2Vec2 point, std::size_t face, std::size_t corner) {
    b2ManifoldPoint& added = manifold.points[manifold.pointCount++];
    added.localPoint = point;
    added.id.cf = {static_cast<std::uint8_t>(face), static_cast<std::uint8_t>(corner),
                   static_cast<std::uint8_t>(manifold.type == b2Manifold::e_faceA), 0};
}

/// Adds the ends of the other's nearest side, cut to the face's length, if they are within `reach`
/// of the face. If none is, it adds `nearest`, or without that the deepest corner.
void touchFace(b2Manifold& manifold, const Skeleton& own, std::size_t face, const Skeleton& other,
               float reach, const b2Vec2* nearest) {
    const b2Vec2 start = own.corners[face];
    const b2Vec2 normal = own.normals[face];
    const b2Vec2 along = b2Cross(1, normal);
    manifold.localNormal = normal;
    manifold.localPoint = start;
    const std::size_t side = other.least(other.normals, normal);
    const b2Vec2 from = other.corners[side];
    const b2Vec2 way = other.corners[other.after(side)] - from;
    Interval within;
    within.clip(b2Dot(along, from - start), b2Dot(along, way), 0,
                b2Dot(along, own.corners[own.after(face)] - start));
    for (const auto& [share, corner] :
         {std::pair(within.from, side), std::pair(within.to, other.after(side))}) {
        const b2Vec2 point = from + static_cast<float>(share) * way;
        if (!within.isEmpty() && b2Dot(normal, point - start) <= reach) {
            addPoint(manifold, point, face, corner);
        }
    }
    if (manifold.pointCount == 0) {
        const std::size_t deepest = other.least(other.corners, normal);
        addPoint(manifold, nearest != nullptr ? *nearest : other.corners[deepest], face, deepest);
    }
}

void touchCircle(b2Manifold& manifold, const CapsuleShape& capsule, const b2CircleShape& circle,
                 b2Vec2 centre) {
    const Vector from = Vector::of(capsule.m_vertex1);
    const Vector axis = Vector::of(capsule.m_vertex2) - from;
    const Vector offset = Vector::of(centre) - from;
    const Vector nearest = std::clamp(offset.dot(axis) / axis.dot(axis), 0.0, 1.0) * axis;
    if ((offset - nearest).length() <= capsule.m_radius + circle.m_radius) {
        manifold.type = b2Manifold::e_faceA;
        manifold.localNormal = toBox2d((offset - nearest).direction(axis.direction().left()));
        manifold.localPoint = toBox2d(from + nearest);
        addPoint(manifold, circle.m_p, 0, 0);
    }
}

b2DistanceOutput nearestPoints(const Skeleton& one, const Skeleton& other) {
    b2DistanceInput input;
    input.proxyA.Set(one.corners.data(), static_cast<int>(one.count), 0);
    input.proxyB.Set(other.corners.data(), static_cast<int>(other.count), 0);
    input.transformA.SetIdentity();
    input.transformB.SetIdentity();
    input.useRadii = false;
    b2SimplexCache cache{};
    b2DistanceOutput output{};
    b2Distance(&output, &cache, &input);
    return output;
}

Skeleton skeletonOf(const Part& part) {
    const auto* capsule = std::get_if<CapsuleShape>(&part.form);
    return capsule != nullptr ? Skeleton(capsule->m_vertex1, capsule->m_vertex2)
                              : Skeleton(std::get<b2PolygonShape>(part.form));
}

}  // namespace

// It works in the other's frame, and gives each point of the manifold in the frame of its owner.
void collideCapsule(b2Manifold& manifold, const CapsuleShape& capsule, const b2Transform& here,
                    const Part& other, const b2Transform& there) {
    constexpr float noise = 0.1F * b2_linearSlop;
    const b2Transform inOther = b2MulT(there, here);
    if (const auto* circle = std::get_if<b2CircleShape>(&other.form)) {
        touchCircle(manifold, capsule, *circle, b2MulT(inOther, circle->m_p));
        return;
    }
    const Skeleton axis(b2Mul(inOther, capsule.m_vertex1), b2Mul(inOther, capsule.m_vertex2));
    const Skeleton theirs = skeletonOf(other);
    const float reach = capsule.m_radius + other.shape().m_radius;
    const b2DistanceOutput nearest = nearestPoints(axis, theirs);
    if (nearest.distance > reach) {
        return;
    }
    const Face side = clearestFace(axis, theirs);
    const Face face = clearestFace(theirs, axis);
    const bool isApart = nearest.distance > noise;
    const bool isAtCorner =
        isApart && nearest.distance > std::max(side.separation, face.separation) + noise;
    // A capsule rests a little inside a polygon's skin. So it would bump into the corner of the
    // next tile of a floor, though it is above that tile's face.
    const bool skims = theirs.count > 2 && face.separation >= capsule.m_radius - b2_linearSlop;
    if (isAtCorner && !skims) {
        manifold.type = b2Manifold::e_circles;
        manifold.localPoint = b2MulT(inOther, nearest.pointA);
        addPoint(manifold, nearest.pointB, 0, 0);
    } else if (isAtCorner || face.separation + noise >= side.separation) {
        manifold.type = b2Manifold::e_faceB;
        touchFace(manifold, theirs, face.index, axis, reach, isApart ? &nearest.pointA : nullptr);
        for (int i = 0; i < manifold.pointCount; ++i) {
            manifold.points[i].localPoint = b2MulT(inOther, manifold.points[i].localPoint);
        }
    } else {
        manifold.type = b2Manifold::e_faceA;
        touchFace(manifold, axis, side.index, theirs, reach, isApart ? &nearest.pointB : nullptr);
        manifold.localNormal = b2MulT(inOther.q, manifold.localNormal);
        manifold.localPoint = b2MulT(inOther, manifold.localPoint);
    }
}

}  // namespace graft::physics
