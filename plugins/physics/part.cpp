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

void makeCircle(Part& part, b2Vec2 centre, float radius) {
    b2CircleShape& circle = part.form.emplace<b2CircleShape>();
    circle.m_radius = radius;
    circle.m_p = centre;
    part.inner = radius;
    part.outer = radius;
}

}  // namespace

Part Part::of(const Collider& unscaled, Vec3 scale, b2Vec2 pivot) {
    const Collider collider = scaled(unscaled, scale);
    const b2Vec2 centre = toBox2d(collider.offset);
    Part part = withSurfaceOf(collider);
    part.reach = b2Distance(centre, pivot);
    if (collider.form == Form::circle) {
        makeCircle(part, centre, collider.radius);
    } else {
        const b2Vec2 half(collider.width / 2, collider.height / 2);
        part.form.emplace<b2PolygonShape>().SetAsBox(half.x, half.y, centre,
                                                     radiansOf(collider.angle));
        part.inner = std::min(half.x, half.y);
        part.outer = half.Length();
        part.reach += part.outer;
    }
    return part;
}

Part Part::of(const Capsule& unscaled, Vec3 scale, b2Vec2 pivot) {
    // With a shorter axis, floats far from the actor's origin could not tell its two ends apart.
    constexpr float shortestHalfAxis = 1e-3F;
    const Collider box = scaled(boxAround(unscaled), scale);
    const b2Vec2 centre = toBox2d(box.offset);
    const float radius = std::min(box.width, box.height) / 2;
    const b2Vec2 half =
        b2Mul(b2Rot(radiansOf(box.angle)), b2Vec2(box.width / 2 - radius, box.height / 2 - radius));
    Part part = withSurfaceOf(box);
    makeCircle(part, centre, radius);
    part.reach = b2Distance(centre, pivot);
    if (half.Length() >= shortestHalfAxis) {
        CapsuleShape& capsule = part.form.emplace<CapsuleShape>();
        capsule.SetTwoSided(centre - half, centre + half);
        capsule.m_radius = radius;
        part.outer += half.Length();
        part.reach += half.Length();
    }
    return part;
}

Part Part::of(const Polygon& unscaled, Vec3 scale, b2Vec2 pivot) {
    Part part = withSurfaceOf(unscaled);
    const auto& polygon = part.form.emplace<b2PolygonShape>(polygonOf(unscaled.points, scale));
    part.isSymmetric = false;
    part.inner = b2_maxFloat;
    for (int i = 0; i < polygon.m_count; ++i) {
        const b2Vec2 arm = polygon.m_vertices[i] - polygon.m_centroid;
        part.inner = std::min(part.inner, b2Dot(polygon.m_normals[i], arm));
        part.outer = std::max(part.outer, arm.Length());
        part.reach = std::max(part.reach, b2Distance(polygon.m_vertices[i], pivot));
    }
    return part;
}

}  // namespace graft::physics
