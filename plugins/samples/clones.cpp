// A clone copies every component, and `onClone` can then adjust the copy.
//
// With --frames 1 it logs:
//   twin: generation 1, with a shield
//   statue: generation 2
#include <graft/graft.hpp>

#include <string>

struct Shield {};
GRAFT_TYPE(Shield, "sample.Shield");

struct Slime {
    int generation = 0;

    void onClone(graft::Actor self, const Slime& source) {
        generation = source.generation + 1;
        self.log("generation " + std::to_string(generation) +
                 (self.has<Shield>() ? ", with a shield" : ""));
    }
};
GRAFT_TYPE(Slime, "sample.Slime");

GRAFT_PLUGIN(plugin, "clones", "1.0") {
    plugin.component<Shield>();
    plugin.component<Slime>();
    plugin.actor<Slime>("sample.Blob");
    plugin.onFirstLoad([](graft::World world) {
        const graft::Actor first = world.spawn("sample.Blob", Shield{});
        const graft::Actor twin = world.clone(first, {.name = "twin"});
        twin.cloneOnto<Slime>(world.spawn({.name = "statue"}));
    });
}
