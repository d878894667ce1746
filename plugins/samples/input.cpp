// A resource is one value in each World. Input is a resource that the engine writes between frames.
// In the console: resource sample.Input jump true
//
// With --frames 3 it logs:
//   hero: jumps in frame 2
#include <graft/graft.hpp>

#include <string>

struct Input {
    bool jump = false;
};
GRAFT_TYPE(Input, "sample.Input");

struct Jumper {
    void update(graft::Actor self, const graft::Tick& tick, graft::Resource<Input> input) {
        if (input->jump) {
            self.log("jumps in frame " + std::to_string(tick.frame));
        }
    }
};
GRAFT_TYPE(Jumper, "sample.Jumper");

// This stands in for the engine: it holds the key down for the second frame.
static void pressKey(graft::World world, const graft::Tick& tick) {
    world.resource<Input>()->jump = tick.frame == 1;
}

GRAFT_PLUGIN(plugin, "input", "1.0") {
    plugin.resource<Input>();
    plugin.component<Jumper>();
    plugin.system("pressKey", {graft::Phase::lateUpdate}, pressKey);
    plugin.onFirstLoad([](graft::World world) { world.spawn({.name = "hero"}, Jumper{}); });
}
