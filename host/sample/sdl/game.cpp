// Gameplay for the engine beside this file. Change a number and save, while the engine runs.
#include "engine.hpp"

struct Ball {
    float gravity = 400;
    float speed = 0;
    int bounces = 0;

    void update(graft::Actor self, const graft::Tick& tick, Block& block) {
        speed -= gravity * tick.dt;
        block.y += speed * tick.dt;
        if (block.y < 0) {
            block.y = 0;
            speed = 400;
            ++bounces;
            self.world().service<Effects>().call(&Effects::flash, block.x);
        }
    }
};
GRAFT_TYPE(Ball, "game.Ball");

GRAFT_PLUGIN(plugin, "game", "1.0") {
    plugin.dependsOn("engine", "1.0");
    plugin.component<Ball>().tunable("gravity").unit("gravity", "px/s²");
    plugin.archetype<Ball, Block>("game.Bouncer");
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({"game.Bouncer", "left"}, Block{.x = -120, .y = 40});
        world.spawn({"game.Bouncer", "middle"}, Block{.x = 0, .y = 120});
        world.spawn({"game.Bouncer", "right"}, Block{.x = 120, .y = 200});
    });
}
