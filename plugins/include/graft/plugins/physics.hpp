// The "physics" plugin, version 1.0: rigid bodies on the XY plane.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>
#include <graft/plugins/physics/forces.hpp>
#include <graft/plugins/physics/joints.hpp>
#include <graft/plugins/physics/shapes.hpp>

#include <cstdint>
#include <vector>

namespace graft::physics {

enum class Form { box, circle };
GRAFT_ENUM(Form, box, circle);

/// One part of a Body. Contacts name it by its index. Lengths follow the actor's scale.
struct Collider {
    Form form = Form::box;
    /// Of a box, and of a circle.
    float width = 1;
    float height = 1;
    float radius = 0.5F;
    /// Where it is on the actor, and its own turn in degrees.
    Vec3 offset{};
    float angle = 0;

    /// It stops nothing, and raises `onTrigger` with any other collider.
    bool trigger = false;
    float friction = 0.3F;
    /// From 0 for none to 1 for all of its speed.
    float bounce = 0;
    /// Two colliders meet only if each has one of the other's groups in its mask.
    std::uint16_t groups = 1;
    std::uint16_t mask = 0xffff;

    bool operator==(const Collider&) const = default;
};
GRAFT_TYPE(Collider, "physics.Collider");

enum class Motion {
    /// Static: only its Transform moves it.
    fixed,
    /// Its velocity moves it too, and nothing stops it.
    kinematic,
    /// It also falls, and is pushed.
    dynamic
};
GRAFT_ENUM(Motion, fixed, kinematic, dynamic);

/// It is simulated while it runs. Any field, and the Transform, may be written at any time, also
/// through a reference.
struct Body {
    Motion motion = Motion::fixed;
    std::vector<Collider> colliders{};

    /// Units and degrees a second, in the World. Physics writes both in each step.
    Vec3 velocity{};
    float spin = 0;

    /// These concern only a dynamic body.
    float mass = 1;
    float gravityScale = 1;
    /// About the share of its velocity, and of its spin, that it loses in a second.
    float drag = 0;
    float spinDrag = 0;
    /// Nothing turns it.
    bool keepsAngle = false;

    /// At any speed it meets dynamic bodies too, and a trigger that it only grazes. It costs more.
    bool fast = false;

    bool validate(Actor self) const;
    void onEnable(Actor self);
    void onChanged(Actor self, const Change& change);
};
GRAFT_TYPE(Body, "physics.Body");

/// A resource.
struct Settings {
    Vec3 gravity{0, -9.81F, 0};
};
GRAFT_TYPE(Settings, "physics.Settings");

/// What a ray can hit.
struct RayFilter {
    /// The groups that it can hit.
    std::uint16_t mask = 0xffff;
    ActorRef except{};
    bool hitsTriggers = false;
};

/// The first thing on a ray.
struct RayHit {
    /// Null if nothing was hit.
    ActorRef actor{};
    /// The index in that actor's Body, or beyond those in its Shapes.
    std::uint32_t collider = 0;
    /// In the World. The normal points out of the collider, and the distance counts from `from`.
    Vec3 point{};
    Vec3 normal{};
    float distance = 0;
};

/// The service, for the game thread.
struct Queries {
    RayHit (*castRay)(GraftWorld*, Vec3 from, Vec3 to, RayFilter filter);
};
GRAFT_SERVICE(Queries, "physics.Queries", 1);

/// The first collider on the way, but for those that it starts in. It sees a body once that runs,
/// and notified writes to its actor at once. In a frame it sees all else as it was at the first ray
/// since the last flush. Without the plugin it hits nothing. It is a template, so that only a
/// plugin that calls it pays for it.
template <class Table = Queries>
RayHit castRay(World world, Vec3 from, Vec3 to, const RayFilter& filter = {}) {
    return world.service<Table>().call(&Table::castRay, from, to, filter);
}

/// What `castShape` moves: a box with rounded corners, about its centre.
struct Outline {
    float width = 1;
    float height = 1;
    /// The radius of the corners, up to half of the shorter side.
    float rounding = 0;
    /// Degrees.
    float angle = 0;

    static constexpr Outline box(float width, float height, float angle = 0) {
        return {width, height, 0, angle};
    }
    static constexpr Outline circle(float radius) { return {2 * radius, 2 * radius, radius, 0}; }
    static constexpr Outline capsule(float width, float height, float angle = 0) {
        return {width, height, (width < height ? width : height) / 2, angle};
    }
};

/// The first thing in the way of an Outline.
struct ShapeHit {
    /// Null if nothing was hit.
    ActorRef actor{};
    std::uint32_t collider = 0;
    /// On the collider, in the World. The normal points out of the collider.
    Vec3 point{};
    Vec3 normal{};
    /// How far the outline has moved, and where its centre is then.
    float distance = 0;
    Vec3 centre{};
    /// If it starts in the collider: how far it would have to move along the normal to be out.
    float depth = 0;
};

/// The service, for the game thread.
struct ShapeQueries {
    ShapeHit (*castShape)(GraftWorld*, Outline outline, Vec3 from, Vec3 to, RayFilter filter);
};
GRAFT_SERVICE(ShapeQueries, "physics.ShapeQueries", 1);

/// The first collider that stops the outline as its centre goes from `from` to `to`. It sees what a
/// ray sees. A collider that it starts in or on is hit at a distance of zero, unless it moves along
/// that collider or out of it. With no way to go, it hits any collider that it overlaps.
template <class Table = ShapeQueries>
ShapeHit castShape(World world, const Outline& outline, Vec3 from, Vec3 to,
                   const RayFilter& filter = {}) {
    return world.service<Table>().call(&Table::castShape, outline, from, to, filter);
}

}  // namespace graft::physics

#include <graft/restore_macros.h>
