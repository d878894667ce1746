// Observers hear of components that they do not own. A reload drops them, so subscribe in `onLoad`.
//
// With --frames 1 it logs:
//   chest: added with 5
//   chest: created
//   chest: changed from 5 to 9
//   chest: destroyed
//   chest: removed with 0
#include <graft/graft.hpp>

#include <string>

struct Gold {
    int coins = 0;
};
GRAFT_TYPE(Gold, "sample.Gold");

static void subscribe(graft::World world) {
    const auto added = [](graft::Actor actor, const Gold& gold) {
        actor.log("added with " + std::to_string(gold.coins));
    };
    world.onAdded<Gold>(added, graft::Existing::include);  // So it is complete after a reload.
    world.onChanged<Gold>([](graft::Actor actor, const Gold& before, const Gold& after) {
        actor.log("changed from " + std::to_string(before.coins) + " to " +
                  std::to_string(after.coins));
    });
    world.onRemoved<Gold>([](graft::Actor actor, const Gold& gold) {
        actor.log("removed with " + std::to_string(gold.coins));
    });
    world.onCreated([](graft::Actor actor) { actor.log("created"); });
    world.onDestroyed([](graft::Actor actor) { actor.log("destroyed"); });
}

GRAFT_PLUGIN(plugin, "observers", "1.0") {
    plugin.component<Gold>();
    plugin.onLoad(subscribe);
    plugin.onFirstLoad([](graft::World world) {
        const graft::Actor chest = world.spawn({.name = "chest"}, Gold{5});
        chest.set(Gold{9});
        chest.get<Gold>()->coins = 0;  // A write through a pointer is silent.
        chest.destroy();
    });
}
