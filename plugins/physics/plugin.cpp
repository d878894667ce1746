#include "pushes.hpp"
#include "simulation.hpp"

namespace graft::physics {
namespace {

Simulation& simulationOf(World world) {
    return world.resource<Physics>()->simulation();
}

RayHit firstOnRay(World world, Vec3 from, Vec3 to, RayFilter filter) {
    return simulationOf(world).castRay(world, from, to, filter);
}

ShapeHit firstInWay(World world, Outline outline, Vec3 from, Vec3 to, RayFilter filter) {
    return simulationOf(world).castShape(world, outline, from, to, filter);
}

bool takeImpulse(World world, ActorRef actor, Vec3 impulse, const Vec3* point, float angular) {
    return addImpulse(actor.in(world), {impulse, point, angular},
                      world.resource<Physics>()->errors());
}

bool takeForce(World world, ActorRef actor, Vec3 force, const Vec3* point, float torque,
               float seconds) {
    Physics& state = *world.resource<Physics>();
    return addForce(actor.in(world), {force, point, torque}, seconds, state.pushes, state.errors());
}

bool takeDrop(World world, ActorRef actor) {
    const Body* const body = actor.in(world).get<const Body>();
    const bool canDrop = actor.in(world) && body != nullptr && body->motion == Motion::dynamic;
    if (canDrop) {
        world.resource<Physics>()->drops[actor] = 0;
    }
    return canDrop;
}

}  // namespace
}  // namespace graft::physics

GRAFT_PLUGIN(plugin, "physics", "1.0.0") {
    using namespace graft::physics;

    plugin.dependsOn("core", "1.0");
    plugin.uses<graft::core::Transform>();
    plugin.uses<graft::core::Parent>();

    plugin.component<Body>().needs<graft::core::Transform>();
    plugin.component<Shapes>().needs<Body>();
    plugin.component<OneWay>().needs<Body>();
    plugin.component<ConstantForce>().needs<Body>();
    plugin.component<Joints>().needs<Body>();
    plugin.resource<Settings>();
    plugin.system<Physics>({.phase = graft::Phase::physics});
    plugin.system("physics.atStart", {.phase = graft::Phase::frameStart, .whilePaused = true},
                  [](graft::World world, const graft::Tick&) { simulationOf(world).beginFrame(); });
    plugin.system("physics.atEnd", {.phase = graft::Phase::frameEnd, .whilePaused = true},
                  [](graft::World world, const graft::Tick&) { simulationOf(world).endFrame(); });
    plugin.onRestoredInPlace([](graft::World world) { simulationOf(world).noteRestored(); });
    plugin.service(Queries{.castRay = graft::exported<firstOnRay>});
    plugin.service(ShapeQueries{.castShape = graft::exported<firstInWay>});
    plugin.service(Forces{.applyImpulse = graft::exported<takeImpulse>,
                          .applyForce = graft::exported<takeForce>,
                          .dropThrough = graft::exported<takeDrop>});
}
