#include "common/sweeps.hpp"
#include "search.hpp"
#include "tracker.hpp"

#include <graft/plugins/core.hpp>

namespace {

void followPlainWrites(graft::World world) {
    graft::spatial::trackerOf(world).sweep(world);
}

}  // namespace

GRAFT_PLUGIN(plugin, "spatial", "1.0.0") {
    using namespace graft::spatial;

    plugin.dependsOn("core", "1.0");
    plugin.uses<graft::core::Transform>();
    plugin.uses<graft::core::Parent>();

    plugin.component<SpatialIndexed>();
    plugin.resource<Settings>().tunable("cellSize");
    plugin.resource<Tracking>();
    plugin.onLoad([](graft::World world) { trackerOf(world).observe(world); });
    plugin.onRestoredInPlace(followPlainWrites);
    graft::common::addSweeps(plugin, "spatial.follow", followPlainWrites);

    plugin.service(Queries{.inRadius = graft::exported<findInRadius>,
                           .inBox = graft::exported<findInBox>,
                           .nearest = graft::exported<findNearest>},
                   graft::Threads::any);
    plugin.service(Upkeep{.refresh = graft::exported<followPlainWrites>});
}
