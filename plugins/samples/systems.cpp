// Systems run once in their phase. An object's listed fields survive a reload.
//
// With --frames 2 it logs:
//   set up
//   horn
//   wave 1
//   horn
//   wave 2
//   cleaned up after 2 waves
#include <graft/graft.hpp>

#include <string>

struct Waves {
    int number = 0;

    void setUp(graft::World world) { world.log("set up"); }
    void update(graft::World world, const graft::Tick&) {
        world.log("wave " + std::to_string(++number));
    }
    void cleanUp(graft::World world) {
        world.log("cleaned up after " + std::to_string(number) + " waves");
    }
};
GRAFT_TYPE(Waves, "sample.Waves");

static void blowHorn(graft::World world, const graft::Tick& /*tick*/) {
    world.log("horn");
}

GRAFT_PLUGIN(plugin, "systems", "1.0") {
    const graft::Schedule late{.phase = graft::Phase::postUpdate, .afterTicks = true};
    plugin.system<Waves>(late);
    plugin.system("sample.horn", late, blowHorn).before("sample.Waves");
}
