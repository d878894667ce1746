// Health, bullets and sparks.
#include "parts.hpp"

namespace arena {
namespace {

/// A row of a swarm: thousands cost little, since they are no actors.
struct Spark {
    Vec3 position;
    Vec3 velocity;
    Color color;
    float size = 0.15F;

    bool update(graft::World /*world*/, const Tick& tick) {
        position += velocity * tick.dt;
        color.a -= 2 * tick.dt;
        return color.a > 0;
    }
};
GRAFT_TYPE(Spark, "arena.Spark");

struct Bullet {
    float damage = 10;
    float speed = 22;
    float secondsLeft = 2;
    Vec3 way;
    graft::ActorRef shooter;

    void update(Actor self, const Tick& tick, Body& body) {
        body.velocity = way * speed;
        secondsLeft -= tick.dt;
        if (secondsLeft <= 0) {
            self.destroy();
        }
    }

    // `destroy` puts it back into its pool, and no further trigger reaches it.
    void onTrigger(Actor self, const graft::Trigger& trigger) const {
        if (trigger.phase == graft::ContactPhase::enter) {
            trigger.other.send(Hit{damage}, shooter.in(self.world()));
            self.destroy();
        }
    }
};
GRAFT_TYPE(Bullet, "arena.Bullet");

}  // namespace

void Health::onMessage(Actor self, const graft::Message& message) {
    const Hit* hit = message.as<Hit>();
    if (hit == nullptr || hp <= 0) {
        return;
    }
    hp -= hit->damage;
    if (const auto* shape = self.get<const Shape>()) {
        throwSparks(self.world(), self.get<const Transform>()->position, shape->color,
                    hp > 0 ? 6 : 40);
    }
    if (hp <= 0) {
        self.sendNow(Defeated{}, message.sender());
    }
}

void shoot(Actor shooter, Vec3 from, Vec3 way) {
    shooter.world().acquire("arena.Shot",
                            Transform{.position = from, .rotation = rotationToward(way)},
                            Bullet{.way = way, .shooter = shooter});
}

void throwSparks(graft::World world, Vec3 from, Color color, int count) {
    // The World's numbers, and not rand(), so that a replay throws the same sparks.
    const graft::Random random = world.random();
    for (int i = 0; i < count; ++i) {
        const float degrees = random.between(0, 360);
        const Vec3 velocity = graft::core::rotated({random.between(1, 7), 0, 0}, {0, 0, degrees});
        world.swarm<Spark>().add({.position = from, .velocity = velocity, .color = color});
    }
}

void describeCombat(graft::Plugin& plugin) {
    plugin.component<Foe>();
    plugin.message<Hit>();
    plugin.message<Defeated>();
    plugin.component<Health>().tunable("maximum");
    plugin.swarm<Spark>();

    plugin.archetype<Uses<Transform>, Uses<Shape>, Uses<Body>, Bullet>(
        "arena.Shot", Shape{.size = {0.5F, 0.14F, 0.14F}, .color = {1, 0.9F, 0.4F}},
        sensor(graft::physics::Motion::kinematic, 0.2F, Groups::wall | Groups::foe));
    // Once for a World, and not after each reload: the pool is part of the game's state.
    plugin.onFirstLoad([](graft::World world) { world.pool("arena.Shot").create({.size = 64}); });
}

}  // namespace arena
