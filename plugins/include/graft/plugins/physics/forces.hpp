// Pushing dynamic bodies. A force of 1 gives a mass of 1 a speed of 1 in a second. A torque is a
// force times its lever, counter-clockwise.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <optional>

namespace graft::physics {

/// Acts on the actor's dynamic Body in each step, as gravity does.
struct ConstantForce {
    Vec3 force{};
    float torque = 0;
    /// Whether `force` is along the actor's own axes, and so turns and mirrors with the actor.
    bool local = false;
    /// Where it acts on the actor, which follows the scale. Empty for the centre of mass.
    std::optional<Vec3> offset{};

    bool validate(Actor self) const;
};
GRAFT_TYPE(ConstantForce, "physics.ConstantForce");

/// The service, for the game thread. A null `point` is the centre of mass.
struct Forces {
    bool (*applyImpulse)(GraftWorld*, ActorRef actor, Vec3 impulse, const Vec3* point,
                         float angular);
    bool (*applyForce)(GraftWorld*, ActorRef actor, Vec3 force, const Vec3* point, float torque,
                       float seconds);
    bool (*dropThrough)(GraftWorld*, ActorRef actor);
};
GRAFT_SERVICE(Forces, "physics.Forces", 1);

// Vectors and points are in the World. Each call gives false and does nothing if the actor has no
// dynamic Body, or if a value is out of range. They are templates, so that only a plugin that calls
// one pays for it.

/// Changes the body's velocity at once, by the impulse over its mass.
template <class Table = Forces>
bool applyImpulse(Actor actor, Vec3 impulse) {
    return actor.world().service<Table>().call(&Table::applyImpulse, actor, impulse, nullptr, 0);
}

/// The same at a point, which also changes its spin.
template <class Table = Forces>
bool applyImpulseAt(Actor actor, Vec3 impulse, Vec3 point) {
    return actor.world().service<Table>().call(&Table::applyImpulse, actor, impulse, &point, 0);
}

/// Changes its spin at once, as much as that torque would in a second.
template <class Table = Forces>
bool applyAngularImpulse(Actor actor, float impulse) {
    return actor.world().service<Table>().call(&Table::applyImpulse, actor, {}, nullptr, impulse);
}

/// Pushes the body for `seconds`, from the next step on. To push for as long as a tick hook goes on
/// calling, pass `tick.dt`: the push is then the same from any hook and at any frame rate.
template <class Table = Forces>
bool applyForce(Actor actor, Vec3 force, float seconds) {
    return actor.world().service<Table>().call(&Table::applyForce, actor, force, nullptr, 0,
                                               seconds);
}

/// The same at a point. The torque is that of the moment of the call.
template <class Table = Forces>
bool applyForceAt(Actor actor, Vec3 force, Vec3 point, float seconds) {
    return actor.world().service<Table>().call(&Table::applyForce, actor, force, &point, 0,
                                               seconds);
}

template <class Table = Forces>
bool applyTorque(Actor actor, float torque, float seconds) {
    return actor.world().service<Table>().call(&Table::applyForce, actor, {}, nullptr, torque,
                                               seconds);
}

/// Lets the body fall through the one-way platforms that it stands on.
template <class Table = Forces>
bool dropThrough(Actor actor) {
    return actor.world().service<Table>().call(&Table::dropThrough, actor);
}

}  // namespace graft::physics

#include <graft/restore_macros.h>
