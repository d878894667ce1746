// Pausing a World, and slowing it down. Either applies from the next frame.
//
// With --frames 4 it logs:
//   runner: runs at 100%
//   menu: is open
//   menu: is open
//   runner: runs at 50%
#include <graft/graft.hpp>

#include <cmath>
#include <string>

struct Runner {
    void update(graft::Actor self, const graft::Tick& tick) {
        self.log("runs at " + std::to_string(std::lround(100 * tick.dt / tick.unscaledDt)) + "%");
    }
};
GRAFT_TYPE(Runner, "sample.Runner");

struct Menu {
    void update(graft::Actor self, const graft::Tick& tick) {
        const graft::Clock clock = self.world().clock();
        if (clock.paused()) {
            self.log("is open");
        }
        clock.setPaused(tick.frame < 3);
        clock.setTimeScale(0.5);
    }
};
GRAFT_TYPE(Menu, "sample.Menu");

GRAFT_PLUGIN(plugin, "pause", "1.0") {
    plugin.component<Runner>();
    plugin.component<Menu>().whilePaused();
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({.name = "runner"}, Runner{});
        world.spawn({.name = "menu"}, Menu{});
    });
}
