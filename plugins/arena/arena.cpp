// A top-down shooter. This plugin has the player, the weapons and the level; enemies.cpp has the
// other side, and waves.lua sends it in.
//
// Save any file here while `./dev run` is running, and the same game goes on under the new rules.
#include "parts.hpp"

GRAFT_PLUGIN(plugin, "arena", "1.0.0") {
    plugin.dependsOn("core", "1.0");
    plugin.dependsOn("physics", "1.0");
    plugin.dependsOn("spatial", "1.0");
    plugin.uses<graft::core::Input>();

    plugin.resource<arena::Score>();
    arena::describeCombat(plugin);
    arena::describeLevel(plugin);
    arena::describePlayer(plugin);
}
