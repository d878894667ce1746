#include "simulation.hpp"

namespace graft::physics {
namespace {

Simulation& simulationOf(World world) {
    return world.resource<Physics>()->simulation();
}

RayHit firstOnRay(World world, Vec3 from, Vec3 to, RayFilter filter) {
    return simulationOf(world).castRay(world, from, to, filter);
}

}  // namespace
}  // namespace graft::physics

GRAFT_PLUGIN(plugin, "physics", "1.0.0") {
    using namespace graft::physics;

    plugin.dependsOn("core", "1.0");
    plugin.uses<graft::core::Transform>();
    plugin.uses<graft::core::Parent>();

    plugin.component<Body>().needs<graft::core::Transform>();
    plugin.resource<Settings>();
    plugin.system<Physics>({.phase = graft::Phase::physics});
    plugin.system("physics.atStart", {.phase = graft::Phase::frameStart, .whilePaused = true},
                  [](graft::World world, const graft::Tick&) { simulationOf(world).beginFrame(); });
    plugin.system("physics.atEnd", {.phase = graft::Phase::frameEnd, .whilePaused = true},
                  [](graft::World world, const graft::Tick&) { simulationOf(world).endFrame(); });
    plugin.onRestoredInPlace([](graft::World world) { simulationOf(world).noteRestored(); });
    plugin.service(Queries{.castRay = graft::exported<firstOnRay>});
}
