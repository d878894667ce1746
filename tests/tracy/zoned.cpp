// A plugin with a zone of its own, whose names Tracy does not copy.
#include <graft/graft.hpp>

#include <tracy/Tracy.hpp>

GRAFT_PLUGIN(plugin, "zoned", "1.0.0") {
    plugin.system("zoned.think", {},
                  [](graft::World, const graft::Tick&) { ZoneScopedN("pathfinding"); });
}
