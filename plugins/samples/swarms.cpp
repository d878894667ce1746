// A swarm is one dense array, with no handles and no lifecycle.
//
// With --frames 3 it logs:
//   3 embers, 0 puffs
//   2 embers, 1 puffs
//   1 embers, 2 puffs
#include <graft/graft.hpp>

#include <string>

struct Smoke {
    float height = 0;

    // All rows in one call.
    static void integrate(graft::World, graft::Rows<Smoke> rows, const graft::Tick& tick) {
        for (Smoke& puff : rows) {
            puff.height += tick.dt;
        }
    }
};
GRAFT_TYPE(Smoke, "sample.Smoke");

struct Ember {
    int frames = 0;

    // One row at a time. Returning false removes it.
    bool update(graft::World world, const graft::Tick&) {
        if (--frames == 0) {
            world.swarm<Smoke>().add({});
        }
        return frames > 0;
    }
};
GRAFT_TYPE(Ember, "sample.Ember");

GRAFT_PLUGIN(plugin, "swarms", "1.0") {
    plugin.swarm<Smoke>();
    plugin.swarm<Ember>();
    plugin.onFirstLoad([](graft::World world) {
        for (int frames = 1; frames <= 3; ++frames) {
            world.swarm<Ember>().add({frames});
        }
    });
    plugin.system("count", {}, [](graft::World world, const graft::Tick&) {
        world.log(std::to_string(world.swarm<Ember>().rows().size()) + " embers, " +
                  std::to_string(world.swarm<Smoke>().rows().size()) + " puffs");
    });
}
