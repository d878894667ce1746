#include "runner.hpp"
#include "world_scripts.hpp"

GRAFT_PLUGIN(plugin, "lua", "1.0.0") {
    using namespace graft::lua;

    plugin.script<Script>();
    plugin.component<Scripts>();
    plugin.message<Signal>();
    plugin.resource<Limits>();
    plugin.system<Machine>({.phase = graft::Phase::frameStart, .whilePaused = true});
    plugin.resource<WorldScripts>();
    plugin.system<WorldScriptKeeper>({.phase = graft::Phase::frameStart, .whilePaused = true});
    plugin.onRestoredInPlace([](graft::World world) { Runner::of(world).noteRestoredInPlace(); });
}
