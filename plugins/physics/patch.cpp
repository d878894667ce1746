#include "patch.hpp"

#include "rounded.hpp"

namespace graft::physics {
namespace {

/// Separations that differ by less are equal, so that rounding does not choose between two faces.
constexpr float separationNoise = 0.1F * restingDepth;

/// The index of the corner or the normal that goes least far along a direction.
std::size_t leastOf(const std::array<Vec2, mostCorners>& vectors, std::size_t count, Vec2 along) {
    std::size_t found = 0;
    float least = along.dot(vectors[0]);
    for (std::size_t i = 1; i < count; ++i) {
        if (const float each = along.dot(vectors[i]); each < least) {
            least = each;
            found = i;
        }
    }
    return found;
}

/// A face of one core, and how far outside of it the whole other core is.
struct Face {
    std::size_t index = 0;
    float separation = -largestFloat;
};

Face clearestFace(const Hull& own, const Hull& other) {
    Face best;
    for (std::size_t i = 0; i < own.count; ++i) {
        const Vec2 normal = own.normals[i];
        float least = normal.dot(other.corners[0]);
        for (std::size_t k = 1; k < other.count; ++k) {
            least = std::min(least, normal.dot(other.corners[k]));
        }
        if (const float separation = least - normal.dot(own.corners[i]);
            separation > best.separation) {
            best = {i, separation};
        }
    }
    return best;
}

/// Collects the points of `other`'s core that press on a line along `own`'s core.
class PatchBuilder {
public:
    PatchBuilder(const Hull& own, const Hull& other, Vec2 onLine, Vec2 normal)
        : own_(&own), other_(&other), onLine_(onLine) {
        patch_.normal = normal;
    }

    void add(Vec2 point, std::size_t feature) {
        const float height = heightOf(point);
        patch_.points[patch_.count++] = {
            point - (height - own_->radius + other_->radius) / 2 * patch_.normal, reach() - height,
            static_cast<std::uint8_t>(feature)};
    }

    /// Adds the ends of the other's nearest side, if they touch. It first cuts the side to the
    /// length of the face, with a margin at each end.
    void addSide(std::size_t face, float margin) {
        const Vec2 along = patch_.normal.left();
        const float length = along.dot(own_->corners[own_->after(face)] - onLine_);
        const std::size_t side = leastOf(other_->normals, other_->count, patch_.normal);
        const std::size_t next = other_->after(side);
        // The side runs against the face.
        const Vec2 high = other_->corners[side];
        const Vec2 low = other_->corners[next];
        const float highPlace = along.dot(high - onLine_);
        const float lowPlace = along.dot(low - onLine_);
        if (highPlace < -margin || lowPlace > length + margin) {
            return;
        }
        const auto addEnd = [&](Vec2 end, float excess, std::size_t corner) {
            const Vec2 point = excess != 0 && highPlace > lowPlace
                                   ? end - excess / (highPlace - lowPlace) * (high - low)
                                   : end;
            if (heightOf(point) <= reach()) {
                add(point, featureOf(face, corner));
            }
        };
        addEnd(high, std::max(highPlace - length - margin, 0.0F), side);
        addEnd(low, std::min(lowPlace + margin, 0.0F), next);
    }

    /// Notes how far all points lie beyond an end of the face, unless the cores overlap.
    void noteClearance(std::size_t face) {
        if (patch_.count == 0) {
            return;
        }
        const Patch::Point& first = patch_.points[0];
        const Patch::Point& last = patch_.points[patch_.count - 1];
        const Vec2 along = patch_.normal.left();
        const float beyond = along.dot(last.position - own_->corners[own_->after(face)]);
        const float before = along.dot(first.position - onLine_);
        if ((beyond > 0 || before < 0) && std::max(first.depth, last.depth) < reach()) {
            patch_.clearance = (beyond > 0 ? beyond : before) * along;
        }
    }

    const Patch& patch() const { return patch_; }

    static std::size_t featureOf(std::size_t face, std::size_t corner) {
        return face * mostCorners + corner;
    }

private:
    float reach() const { return own_->radius + other_->radius; }
    float heightOf(Vec2 point) const { return patch_.normal.dot(point - onLine_); }

    const Hull* own_;
    const Hull* other_;
    Vec2 onLine_;
    Patch patch_;
};

/// The same patch, as the other hull sees it.
Patch reversed(Patch patch) {
    patch.normal = -patch.normal;
    patch.clearance = -patch.clearance;
    for (Patch::Point& point : patch.points) {
        point.feature ^= mostCorners * mostCorners;
    }
    return patch;
}

/// For a point of each core.
Patch patchAtPoint(const Hull& own, const Hull& other, Vec2 ownPoint, Vec2 otherPoint,
                   Vec2 normal) {
    PatchBuilder builder(own, other, ownPoint, normal);
    builder.add(otherPoint, 0);
    return builder.patch();
}

Patch patchOfCircles(const Hull& first, Vec2 firstCentre, const Hull& second, Vec2 secondCentre) {
    const Vec2 way = secondCentre - firstCentre;
    const float reach = first.radius + second.radius;
    if (way.squaredLength() > reach * reach) {
        return {};
    }
    const float distance = way.length();
    const Vec2 normal = distance > 1e-9F ? Vec2{way.x / distance, way.y / distance} : Vec2{1, 0};
    const float depth = reach - distance;
    return {.count = 1,
            .points = {{{firstCentre + (first.radius - depth / 2) * normal, depth}}},
            .normal = normal};
}

Patch patchOfCapsuleAndCircle(const Hull& capsule, const Hull& circle) {
    const Vector from = Vector::of(capsule.corners[0]);
    const Vector axis = Vector::of(capsule.corners[1]) - from;
    const Vector offset = Vector::of(circle.corners[0]) - from;
    const Vector nearest =
        std::clamp(offset.dot(axis) / std::max(axis.dot(axis), 1e-12), 0.0, 1.0) * axis;
    const Vector way = offset - nearest;
    if (way.length() > capsule.radius + circle.radius) {
        return {};
    }
    return patchAtPoint(capsule, circle, toVec2(from + nearest), circle.corners[0],
                        toVec2(way.direction(Vector::of(capsule.normals[1]))));
}

// A round hull rests a little inside a polygon's skin. So it would bump into the corner of the next
// tile of a floor, though it is above that tile's face. Such a contact counts as one with the face.
bool skims(const Face& face, const Hull& round) {
    return face.separation >= round.radius - restingDepth;
}

/// For a hull that skims a corner, and overlaps it by `depth`. To lift it out of the face's plane
/// would give it energy, and a ball on that corner would never rest.
Patch noDeeperThan(double depth, Patch patch) {
    for (Patch::Point& point : patch.points) {
        point.depth = std::min(point.depth, static_cast<float>(depth));
    }
    return patch;
}

Patch patchOfPolygonAndCircle(const Hull& polygon, const Hull& circle) {
    const float reach = polygon.radius + circle.radius;
    const Face face = clearestFace(polygon, circle);
    if (face.separation > reach) {
        return {};
    }
    const Vec2 centre = circle.corners[0];
    const Vec2 start = polygon.corners[face.index];
    const Vec2 end = polygon.corners[polygon.after(face.index)];
    const Vec2 normal = polygon.normals[face.index];
    const bool isBefore = normal.cross(centre - start) < 0;
    if (face.separation > 0 && (isBefore || normal.cross(centre - end) > 0)) {
        const Vec2 corner = isBefore ? start : end;
        const Vector way = Vector::of(centre - corner);
        if (way.length() > reach) {
            return {};
        }
        const Vec2 away = skims(face, circle) ? normal : toVec2(way.direction(Vector::of(normal)));
        return noDeeperThan(reach - way.length(),
                            patchAtPoint(polygon, circle, corner, centre, away));
    }
    return patchAtPoint(polygon, circle, start, centre, normal);
}

Patch patchOnPolygon(const Hull& own, std::size_t face, const Hull& other) {
    PatchBuilder builder(own, other, own.corners[face], own.normals[face]);
    builder.addSide(face, 2 * skin);
    builder.noteClearance(face);
    return builder.patch();
}

Patch patchOfPolygons(const Hull& first, const Hull& second) {
    const Face own = clearestFace(first, second);
    if (own.separation > 2 * skin) {
        return {};
    }
    const Face theirs = clearestFace(second, first);
    if (theirs.separation > 2 * skin) {
        return {};
    }
    return theirs.separation > own.separation + separationNoise
               ? reversed(patchOnPolygon(second, theirs.index, first))
               : patchOnPolygon(first, own.index, second);
}

/// For hulls that touch. If no end of a side does, it takes `nearest`, or the deepest corner.
Patch patchOnFace(const Hull& own, std::size_t face, const Hull& other, const Vec2* nearest) {
    PatchBuilder builder(own, other, own.corners[face], own.normals[face]);
    builder.addSide(face, 0);
    if (builder.patch().count == 0) {
        const std::size_t deepest = leastOf(other.corners, other.count, own.normals[face]);
        builder.add(nearest != nullptr ? *nearest : other.corners[deepest],
                    PatchBuilder::featureOf(face, deepest));
    }
    return builder.patch();
}

/// `hull` is a capsule or a polygon.
Patch patchOfCapsule(const Hull& capsule, const Hull& hull) {
    const Gap gap = gapBetween(Rounded::of(capsule), Rounded::of(hull));
    const double distance = gap.way.length();
    if (distance > capsule.radius + hull.radius) {
        return {};
    }
    const Vec2 onCapsule = toVec2(gap.from);
    const Vec2 onHull = toVec2(gap.from + gap.way);
    const Face side = clearestFace(capsule, hull);
    const Face face = clearestFace(hull, capsule);
    const bool isApart = distance > separationNoise;
    const bool isAtCorner =
        isApart && distance > std::max(side.separation, face.separation) + separationNoise;
    if (isAtCorner && !(hull.isPolygon() && skims(face, capsule))) {
        return patchAtPoint(capsule, hull, onCapsule, onHull, toVec2(gap.way.direction()));
    }
    if (isAtCorner) {
        return noDeeperThan(capsule.radius + hull.radius - distance,
                            reversed(patchOnFace(hull, face.index, capsule, &onCapsule)));
    }
    if (face.separation + separationNoise >= side.separation) {
        return reversed(patchOnFace(hull, face.index, capsule, isApart ? &onCapsule : nullptr));
    }
    return patchOnFace(capsule, side.index, hull, isApart ? &onHull : nullptr);
}

Patch patchWithCircle(const Hull& own, const Hull& circle) {
    return own.isPolygon() ? patchOfPolygonAndCircle(own, circle)
                           : patchOfCapsuleAndCircle(own, circle);
}

/// They are in the same space, and not both circles.
Patch patchOfPlaced(const Hull& first, const Hull& second) {
    if (second.isCircle()) {
        return patchWithCircle(first, second);
    }
    if (first.isCircle()) {
        return reversed(patchWithCircle(second, first));
    }
    if (first.isCapsule()) {
        return patchOfCapsule(first, second);
    }
    return second.isCapsule() ? reversed(patchOfCapsule(second, first))
                              : patchOfPolygons(first, second);
}

}  // namespace

Patch Patch::of(const Hull& first, const Place& here, const Hull& second, const Place& there) {
    return first.isCircle() && second.isCircle()
               ? patchOfCircles(first, here.outOf(first.corners[0]), second,
                                there.outOf(second.corners[0]))
               : patchOfPlaced(first.at(here), second.at(there));
}

}  // namespace graft::physics
