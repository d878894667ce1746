// A query visits the live actors that have some components and lack others.
//
// With --frames 1 it logs:
//   peasant: takes 10
//   knight: takes 4
#include <graft/graft.hpp>

#include <string>

struct Health {
    int points = 100;
};
GRAFT_TYPE(Health, "sample.Health");

struct Armour {
    int absorbs = 6;
};
GRAFT_TYPE(Armour, "sample.Armour");

struct Immune {};
GRAFT_TYPE(Immune, "sample.Immune");

static void storm(graft::World world, const graft::Tick& /*tick*/) {
    world.query().without<Immune>().each(
        [](graft::Actor actor, Health& health, const Armour* armour) {
            const int damage = 10 - (armour != nullptr ? armour->absorbs : 0);
            health.points -= damage;
            actor.log("takes " + std::to_string(damage));
        });
}

GRAFT_PLUGIN(plugin, "queries", "1.0") {
    plugin.component<Health>();
    plugin.component<Armour>();
    plugin.component<Immune>();
    plugin.actor<Health>("sample.Person");
    plugin.system("storm", {}, storm);
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({"sample.Person", "peasant"});
        world.spawn({"sample.Person", "knight"}, Armour{});
        world.spawn({"sample.Person", "wizard"}, Immune{});
        world.spawn({.archetype = "sample.Person", .name = "sleeper", .active = false});
    });
}
