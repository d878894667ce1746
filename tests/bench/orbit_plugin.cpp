#include "orbit.hpp"

GRAFT_PLUGIN(plugin, "orbit", "1.0.0") {
    plugin.component<Orbit>().parallel();
    plugin.actor<Orbit>("bench.Orbiter");
}
