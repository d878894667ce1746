// A system keeps a total up to date, and looks only at the actors that have come, gone or changed.
//
// With --frames 4 it logs:
//   the chests hold 30
//   the chests hold 35
//   the chests hold 15
#include <graft/graft.hpp>

#include <map>
#include <string>

struct Chest {
    int gold = 0;
};
GRAFT_TYPE(Chest, "sample.Chest");

/// A reload or a restore empties it, and the next update then finds every chest.
struct Ledger {
    graft::Roster<Chest> chests;
    graft::Moment counted;
    std::map<GraftActor, int> entries;
    int total = 0;

    void update(graft::World world) {
        for (const graft::ActorRef gone : chests.update(world).removed) {
            total -= entries[gone.handle()];
            entries.erase(gone.handle());
        }
        world.query().includeInactive().changedSince(counted).each(
            [&](graft::Actor actor, const Chest& chest) {
                int& entry = entries[actor.handle()];
                total += chest.gold - entry;
                entry = chest.gold;
            });
        counted = world.now();
    }
};

struct Treasurer {
    int announced = 0;
    graft::Transient<Ledger> ledger;

    void update(graft::World world, const graft::Tick& /*tick*/) {
        ledger->update(world);
        if (ledger->total != announced) {
            announced = ledger->total;
            world.log("the chests hold " + std::to_string(announced));
        }
    }
};
GRAFT_TYPE(Treasurer, "sample.Treasurer");

static void plunder(graft::World world, const graft::Tick& tick) {
    if (tick.frame == 2) {
        world.find("small").get<Chest>()->gold += 5;
    } else if (tick.frame == 3) {
        world.find("large").destroy();
    }
}

GRAFT_PLUGIN(plugin, "changes", "1.0") {
    plugin.component<Chest>();
    plugin.system("sample.plunder", {}, plunder);
    plugin.system<Treasurer>({.phase = graft::Phase::frameEnd});
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({.name = "small"}, Chest{10});
        world.spawn({.name = "large"}, Chest{20});
    });
}
