#include "runner.hpp"

GRAFT_PLUGIN(plugin, "lua", "1.0.0") {
    using namespace graft::lua;

    plugin.script<Script>();
    plugin.component<Scripts>();
    plugin.message<Signal>();
    plugin.resource<Limits>();
    plugin.system<Machine>({.phase = graft::Phase::frameStart, .whilePaused = true});
    plugin.onRestoredInPlace([](graft::World world) { Runner::of(world).noteRestoredInPlace(); });
}
