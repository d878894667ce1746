// A small game with no standard containers. flecs_game.cpp is the same one.
#include <graft/graft.hpp>

struct Position {
    float x = 0;
    float y = 0;
};
GRAFT_TYPE(Position, "game.Position");

struct Velocity {
    float x = 1;
    float y = 2;

    void update(graft::Actor, const graft::Tick& tick, Position& position) const {
        position.x += x * tick.dt;
        position.y += y * tick.dt;
    }
};
GRAFT_TYPE(Velocity, "game.Velocity");

struct Hit {
    float damage = 0;
};
GRAFT_TYPE(Hit, "game.Hit");

struct Health {
    float hp = 100;

    void awake(graft::Actor) { hp /= 2; }
    void onMessage(graft::Actor self, const graft::Message& message) {
        if (const Hit* hit = message.as<Hit>()) {
            hp -= hit->damage;
        }
        if (hp <= 0) {
            self.destroy();
        }
    }
};
GRAFT_TYPE(Health, "game.Health");

struct Regen {
    float rate = 2;

    void update(graft::Actor, const graft::Tick& tick, Health& health) const {
        health.hp += rate * tick.dt;
    }
};
GRAFT_TYPE(Regen, "game.Regen");

GRAFT_PLUGIN(plugin, "game", "1.0.0") {
    plugin.message<Hit>();
    plugin.archetype<Position, Velocity, Health, Regen>("game.Hero");
    plugin.onLoad([](graft::World world) {
        world.onAdded<Health>([](graft::Actor actor, const Health&) { actor.log("joined"); });
    });
}
