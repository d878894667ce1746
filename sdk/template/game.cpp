#include <graft/graft.hpp>

struct Health {
    float hp = 50;
    void start(graft::Actor self) { self.log("ready"); }
};
GRAFT_TYPE(Health, "game.Health");

struct Regen {
    float rate = 2;
    void update(graft::Actor, const graft::Tick& tick, Health& health) {
        health.hp += rate * tick.dt;
    }
};
GRAFT_TYPE(Regen, "game.Regen");

GRAFT_PLUGIN(plugin, "game", "1.0.0") {
    plugin.archetype<Health, Regen>("game.Hero");
    plugin.component<Regen>().tunable("rate").unit("rate", "hp/s");
}
