// A pool uses the same values again, under a new handle each time.
//
// With --frames 3 it logs:
//   shot: use 1, speed 30
//   shot: back in the pool
//   shot: use 2, speed 30
//   shot: back in the pool
//   shot: use 3, speed 30
//   shot: back in the pool
#include <graft/graft.hpp>

#include <string>

struct Bullet {
    int speed = 10;
    graft::Transient<int> uses{};  // Listed fields are reset for each life. This is not.

    void onAcquire(graft::Actor self) {
        self.log("use " + std::to_string(++*uses) + ", speed " + std::to_string(speed));
    }

    void lateUpdate(graft::Actor self, const graft::Tick&) {
        speed = 0;
        self.destroy();
    }

    void onRelease(graft::Actor self) { self.log("back in the pool"); }
};
GRAFT_TYPE(Bullet, "sample.Bullet");

GRAFT_PLUGIN(plugin, "pools", "1.0") {
    plugin.component<Bullet>();
    plugin.actor<Bullet>("sample.Shot");
    plugin.onFirstLoad([](graft::World world) {
        world.pool("fast").create({.archetype = "sample.Shot", .size = 1}, Bullet{.speed = 30});
    });
    plugin.system("fire", {}, [](graft::World world, const graft::Tick&) {
        world.acquire("fast", {.name = "shot"});
    });
}
