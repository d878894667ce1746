#include "simulation.hpp"

namespace graft::physics {
namespace {

RayHit firstOnRay(World world, Vec3 from, Vec3 to, RayFilter filter) {
    return world.resource<Physics>()->simulation().castRay(world, from, to, filter);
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
    plugin.service(Queries{.castRay = graft::exported<firstOnRay>});
}
