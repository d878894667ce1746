// The game of graft_game.cpp, on flecs's C++ API. It describes no fields, so it has less to do.
#include <flecs.h>

struct Position {
    float x = 0;
    float y = 0;
};

struct Velocity {
    float x = 1;
    float y = 2;
};

struct Hit {
    float damage = 0;
};

struct Health {
    float hp = 100;
};

struct Regen {
    float rate = 2;
};

extern "C" [[gnu::visibility("default")]] void loadGame(ecs_world_t* raw) {
    const flecs::world world(raw);
    world.component<Health>().on_add([](Health& health) { health.hp /= 2; });
    world.system<Position, const Velocity>().each(
        [](flecs::iter& it, std::size_t, Position& position, const Velocity& velocity) {
            position.x += velocity.x * it.delta_time();
            position.y += velocity.y * it.delta_time();
        });
    world.system<Health, const Regen>().each(
        [](flecs::iter& it, std::size_t, Health& health, const Regen& regen) {
            health.hp += regen.rate * it.delta_time();
        });
    world.observer<Health>().event<Hit>().each(
        [](flecs::iter& it, std::size_t row, Health& health) {
            health.hp -= it.param<Hit>()->damage;
            if (health.hp <= 0) {
                it.entity(row).destruct();
            }
        });
    world.observer<const Health>().event(flecs::OnAdd).each([](const Health&) {
        flecs::log::trace("joined");
    });
    world.prefab("Hero").add<Position>().add<Velocity>().add<Health>().add<Regen>();
}
