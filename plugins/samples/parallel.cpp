// A parallel component runs on all cores. What it asks of the World is queued, and done in the same
// order whatever the number of workers.
//
// With --frames 3 it logs:
//   10000 drops
//   7500 drops
//   5000 drops
#include <graft/graft.hpp>

#include <string>

struct Height {
    int metres = 0;
};
GRAFT_TYPE(Height, "sample.Height");

struct Fall {
    void update(graft::Actor self, const graft::Tick&, Height& height) {
        if (--height.metres == 0) {
            self.destroy();
        }
    }
};
GRAFT_TYPE(Fall, "sample.Fall");

GRAFT_PLUGIN(plugin, "parallel", "1.0") {
    plugin.component<Height>();
    plugin.component<Fall>().parallel();
    plugin.actor<Height, Fall>("sample.Drop");
    plugin.onFirstLoad([](graft::World world) {
        for (int i = 0; i < 10'000; ++i) {
            world.spawn("sample.Drop", Height{1 + i % 4});
        }
    });
    plugin.system("count", {}, [](graft::World world, const graft::Tick&) {
        int drops = 0;
        world.each([&](graft::Actor, const Height&) { ++drops; });
        world.log(std::to_string(drops) + " drops");
    });
}
