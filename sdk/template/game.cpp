#include <graft/graft.hpp>

struct Health {
    float hp = 50;
    void start(graft::Actor self) { self.log("ready"); }
};
GRAFT_TYPE(Health, "game.Health", hp);

struct Regen {
    float rate = 2;
    void update(graft::Actor, const graft::Tick& tick, Health& health) {
        health.hp += rate * tick.dt;
    }
};
GRAFT_TYPE(Regen, "game.Regen", rate);

GRAFT_PLUGIN(plugin, "game", "1.0.0") {
    plugin.component<Health>();
    plugin.component<Regen>().tunable("rate");
    plugin.actor<Health, Regen>("game.Hero");
}
