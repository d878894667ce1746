// Fewer updates for what is slow or far away. `dt` then covers the whole gap.
//
// With --frames 8 it logs:
//   near: frame 2 covers 2 frames
//   near: frame 4 covers 2 frames
//   near: frame 6 covers 2 frames
//   near: frame 8 covers 2 frames
//   far: frame 8 covers 8 frames
#include <graft/graft.hpp>

#include <cmath>
#include <string>

struct Brain {
    void update(graft::Actor self, const graft::Tick& tick) {
        self.log("frame " + std::to_string(tick.frame) + " covers " +
                 std::to_string(std::lround(tick.dt * 60)) + " frames");
    }
};
GRAFT_TYPE(Brain, "sample.Brain");

GRAFT_PLUGIN(plugin, "cadence", "1.0") {
    plugin.component<Brain>().every(2);
    plugin.actor<Brain>("sample.Guard");
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({"sample.Guard", "near"});
        world.spawn({"sample.Guard", "far"}).setLevelOfDetail(2);  // Every fourth of those.
    });
}
