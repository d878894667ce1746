// What an actor spawns is in its layer and its scene, and is its peer's.
//
// With --frames 1 it logs:
//   spark: in the cellar, for peer 7
//   embers: in the attic, for peer 7
#include <graft/graft.hpp>

#include <string>

struct Torch {
    void start(graft::Actor self) {
        self.setPeer(7);
        const graft::Actor spark = self.spawn({.name = "spark"});
        report(spark);
        spark.setName("embers");
        spark.setLayer("attic");
        report(spark);
    }

    static void report(graft::Actor actor) {
        actor.log("in the " + std::string(actor.layer()) + ", for peer " +
                  std::to_string(actor.peer()));
    }
};
GRAFT_TYPE(Torch, "sample.Torch");

GRAFT_PLUGIN(plugin, "belonging", "1.0") {
    plugin.component<Torch>();
    plugin.onFirstLoad([](graft::World world) { world.spawn({.layer = "cellar"}, Torch{}); });
}
