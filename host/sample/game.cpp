// Gameplay for the engine beside this file.
#include "engine.hpp"

struct Runner {
    float pace = 8;
    void update(graft::Actor, const graft::Tick&, Body& body) const { body.speed = pace; }
};
GRAFT_TYPE(Runner, "game.Runner");

GRAFT_PLUGIN(plugin, "game", "1.0") {
    plugin.dependsOn("engine", "1.0");
    plugin.component<Runner>().tunable("pace");
    plugin.actor<Runner, Body>("game.Racer");
    plugin.onFirstLoad([](graft::World world) {
        for (int racer = 0; racer < 2000; ++racer) {
            world.spawn("game.Racer");
        }
        world.log("go");
        world.service<Speaker>().call(&Speaker::beep, 440);
    });
}
