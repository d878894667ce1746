#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>
#include <graft/math.hpp>

#include <cmath>

namespace graft::core {

/// Fields hold degrees; this gives what `math::sin` takes.
inline constexpr float radiansPerDegree = 0.017453292519943295F;

/// The Euclidean length.
inline float length(Vec3 vector) {
    return std::sqrt(dot(vector, vector));
}

/// Of length 1, or zero if it is too short to have a direction.
inline Vec3 direction(Vec3 vector) {
    const float size = length(vector);
    return size > 1e-6F ? vector / size : Vec3{};
}

/// Whether no part is infinite or NaN.
inline bool isFinite(Vec3 vector) {
    return std::isfinite(vector.x) && std::isfinite(vector.y) && std::isfinite(vector.z);
}

/// In the space of the actor's Parent, or else of the World. X is right, Y up, Z toward the viewer.
struct Transform {
    Vec3 position{};
    /// Degrees, counter-clockwise: first about X, then Y, then Z.
    Vec3 rotation{};
    Vec3 scale{1, 1, 1};

    bool validate(Actor self) const;
    bool operator==(const Transform&) const = default;
};
GRAFT_TYPE(Transform, "core.Transform");

/// Makes the actor's Transform relative to another actor's, and ends it with that actor.
struct Parent {
    /// Null for none. It cannot be the actor itself, or one of its descendants.
    ActorRef actor{};
    /// The result, which core writes: as the frame starts, after physics, before `lateUpdate`, and
    /// as the frame ends.
    Transform world{};

    bool validate(Actor self) const;
    void awake(Actor self);
    void onChanged(Actor self, const Change& change);
};
GRAFT_TYPE(Parent, "core.Parent");

namespace detail {

using graft::detail::product;

/// Turns `a` toward `b`.
inline void turn(float& a, float& b, float degrees) {
    if (degrees != 0) {
        const auto [sine, cosine] = math::sinCos(degrees * radiansPerDegree);
        const float first = product(a, cosine) - product(b, sine);
        b = product(a, sine) + product(b, cosine);
        a = first;
    }
}

inline Vec3 times(Vec3 a, Vec3 b) {
    return {product(a.x, b.x), product(a.y, b.y), product(a.z, b.z)};
}

}  // namespace detail

/// `rotation` is as a Transform's.
inline Vec3 rotated(Vec3 vector, Vec3 rotation) {
    detail::turn(vector.y, vector.z, rotation.x);
    detail::turn(vector.z, vector.x, rotation.y);
    detail::turn(vector.x, vector.y, rotation.z);
    return vector;
}

/// The rotation about Z that points X along `way`.
inline Vec3 rotationToward(Vec3 way) {
    return {0, 0, math::atan2(way.y, way.x) / radiansPerDegree};
}

/// The rotation that is `inner` followed by `outer`.
inline Vec3 combinedRotation(Vec3 outer, Vec3 inner) {
    if (outer.x == 0 && outer.y == 0) {
        return {inner.x, inner.y, inner.z + outer.z};
    }
    const auto degrees = [](float y, float x) { return math::atan2(y, x) / radiansPerDegree; };
    const Vec3 right = rotated(rotated({1, 0, 0}, inner), outer);
    const float z = degrees(right.y, right.x);
    const float y = degrees(-right.z, math::hypot(right.x, right.y));
    // Undoing those two leaves the turn about X, also where `z` is arbitrary.
    Vec3 up = rotated(rotated({0, 1, 0}, inner), outer);
    detail::turn(up.x, up.y, -z);
    detail::turn(up.z, up.x, -y);
    return {degrees(up.z, up.y), y, z};
}

/// A point of the space that `space` describes, as seen from outside; and the reverse.
inline Vec3 fromSpace(const Transform& space, Vec3 point) {
    return space.position + rotated(detail::times(space.scale, point), space.rotation);
}

inline Vec3 intoSpace(const Transform& space, Vec3 point) {
    point -= space.position;
    detail::turn(point.x, point.y, -space.rotation.z);
    detail::turn(point.z, point.x, -space.rotation.y);
    detail::turn(point.y, point.z, -space.rotation.x);
    const auto over = [](float part, float scale) { return scale != 0 ? part / scale : 0; };
    return {over(point.x, space.scale.x), over(point.y, space.scale.y),
            over(point.z, space.scale.z)};
}

/// Scales multiply axis by axis, so nothing is ever sheared.
inline Transform combined(const Transform& parent, const Transform& local) {
    return {fromSpace(parent, local.position), combinedRotation(parent.rotation, local.rotation),
            detail::times(parent.scale, local.scale)};
}

/// As core last wrote it. For tick hooks and queries, which take both as parameters.
inline const Transform& worldTransform(const Transform& local, const Parent* parent) {
    return parent != nullptr ? parent->world : local;
}

/// Those further up count as core last wrote them.
inline constexpr int mostAncestors = 256;

namespace detail {

inline Transform poseThrough(int levels, Actor actor) {
    const auto* local = actor.get<const Transform>();
    const auto* parent = actor.get<const Parent>();
    if (local == nullptr || parent == nullptr || !parent->actor) {
        return local != nullptr ? *local : Transform{};
    }
    return levels > 0 ? combined(poseThrough(levels - 1, parent->actor.in(actor.world())), *local)
                      : parent->world;
}

}  // namespace detail

/// As it is now. It needs `plugin.uses` of both components.
inline Transform worldTransform(Actor actor) {
    return detail::poseThrough(mostAncestors, actor);
}

}  // namespace graft::core

#include <graft/restore_macros.h>
