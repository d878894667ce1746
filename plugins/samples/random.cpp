// Random numbers come from the World's seed, so a run can be repeated. Try --seed 1.
//
// With --frames 3 it logs:
//   gambler: rolls 6
//   gambler: rolls 3
//   gambler: rolls 1
#include <graft/graft.hpp>

#include <string>

struct Dice {
    void update(graft::Actor self, const graft::Tick&) {
        self.log("rolls " + std::to_string(1 + self.world().random().below(6)));
    }
};
GRAFT_TYPE(Dice, "sample.Dice");

GRAFT_PLUGIN(plugin, "random", "1.0") {
    plugin.component<Dice>();
    plugin.onFirstLoad([](graft::World world) { world.spawn({.name = "gambler"}, Dice{}); });
}
