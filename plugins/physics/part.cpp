#include "part.hpp"

#include "limits.hpp"
#include "polygons.hpp"

namespace graft::physics {
namespace {

template <class Source>
Part withSurfaceOf(const Source& source) {
    Part part;
    part.trigger = source.trigger;
    part.groups = source.groups;
    part.mask = source.mask;
    part.friction = source.friction;
    part.bounce = source.bounce;
    return part;
}

void makeCircle(Part& part, Vec2 centre, float radius) {
    part.hull = Hull::circle(centre, radius);
    part.inner = radius;
    part.outer = radius;
}

}  // namespace

Part Part::of(const Collider& unscaled, Vec3 scale, Vec2 pivot) {
    const Collider collider = scaled(unscaled, scale);
    const Vec2 centre = toVec2(collider.offset);
    Part part = withSurfaceOf(collider);
    part.centre = centre;
    part.reach = (centre - pivot).length();
    if (collider.form == Form::circle) {
        makeCircle(part, centre, collider.radius);
    } else {
        const Vec2 half{collider.width / 2, collider.height / 2};
        part.hull = Hull::box(half).at({centre, Rotation::of(radiansOf(collider.angle))});
        part.inner = std::min(half.x, half.y);
        part.outer = half.length();
        part.reach += part.outer;
    }
    return part;
}

Part Part::of(const Capsule& unscaled, Vec3 scale, Vec2 pivot) {
    // With a shorter axis, floats far from the actor's origin could not tell its two ends apart.
    constexpr float shortestHalfAxis = 1e-3F;
    const Collider box = scaled(boxAround(unscaled), scale);
    const Vec2 centre = toVec2(box.offset);
    const float radius = std::min(box.width, box.height) / 2;
    const Vec2 half =
        Rotation::of(radiansOf(box.angle)).outOf({box.width / 2 - radius, box.height / 2 - radius});
    Part part = withSurfaceOf(box);
    makeCircle(part, centre, radius);
    part.centre = centre;
    part.reach = (centre - pivot).length();
    if (half.length() >= shortestHalfAxis) {
        part.hull = Hull::capsule(centre - half, centre + half, radius);
        part.outer += half.length();
        part.reach += half.length();
    }
    return part;
}

Part Part::of(const Polygon& unscaled, Vec3 scale, Vec2 pivot) {
    Part part = withSurfaceOf(unscaled);
    part.hull = polygonOf(unscaled.points, scale);
    part.centre = toVec2(spreadOf(part.hull).centre);
    part.isSymmetric = false;
    part.inner = largestFloat;
    for (std::size_t i = 0; i < part.hull.count; ++i) {
        const Vec2 arm = part.hull.corners[i] - part.centre;
        part.inner = std::min(part.inner, part.hull.normals[i].dot(arm));
        part.outer = std::max(part.outer, arm.length());
        part.reach = std::max(part.reach, (part.hull.corners[i] - pivot).length());
    }
    return part;
}

}  // namespace graft::physics
