#include "motion.hpp"

GRAFT_PLUGIN(plugin, "motion", "1.0.0") {
    plugin.component<Position>();
    plugin.component<Velocity>();
    plugin.actor<Position, Velocity>("bench.Mover");
    plugin.actor<Position, Velocity>("bench.Drifter", Velocity{1, 2, 3});
}
