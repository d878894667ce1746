// The other side: a second plugin, which knows of the first only what arena.hpp says.
#include "arena.hpp"

#include <algorithm>

namespace enemies {
namespace {

using namespace arena;
using graft::core::direction;

/// A parallel component. It touches only its own actor, and asks the index, which is thread-safe.
struct Hunter {
    float speed = 3.5F;
    /// How far it keeps from others, so that a wave fans out.
    float spacing = 1.6F;

    void update(Actor self, const Tick& tick, Transform& at, Body& body) const {
        const graft::spatial::Index index(self.world());
        const auto prey = index.nearest(at.position, {.with = graft::typeId<Hero>()});
        Vec3 way = prey.actor ? direction(prey.position - at.position) : Vec3{};
        const graft::spatial::Filter others{.with = graft::typeId<Foe>(), .except = self};
        for (const auto& other : index.inRadius<4>(at.position, spacing, others)) {
            way += direction(at.position - other.position) * (1 - other.distance / spacing);
        }
        body.velocity += (direction(way) * speed - body.velocity) * std::min(1.0F, 5 * tick.dt);
        at.rotation = rotationToward(body.velocity);
    }
};
GRAFT_TYPE(Hunter, "enemies.Hunter");

struct Bite {
    float damage = 8;
    float secondsPerBite = 0.6F;
    /// In the World's time, which a save and a rewind keep.
    double next = 0;

    void onCollision(Actor self, const graft::Collision& collision) {
        const double now = self.world().clock().time();
        if (collision.phase != graft::ContactPhase::exit && collision.other.has<Hero>() &&
            now >= next) {
            collision.other.send(Hit{damage}, self);
            next = now + secondsPerBite;
        }
    }
};
GRAFT_TYPE(Bite, "enemies.Bite");

struct Bounty {
    int points = 10;
    float luck = 0.1F;

    void onMessage(Actor self, const graft::Message& message) const {
        if (message.as<Defeated>() == nullptr) {
            return;
        }
        const graft::World world = self.world();
        world.resource<Score>()->points += points;
        world.resource<Score>()->kills += 1;
        if (world.random().unit() < luck) {
            // Both are prefabs of the scene.
            world.spawn(world.random().below(2) == 0 ? "medkit" : "booster",
                        Transform{.position = self.get<const Transform>()->position});
        }
        self.destroy();
    }
};
GRAFT_TYPE(Bounty, "enemies.Bounty");

/// An archetype with all that a foe has, and these values.
template <class... Values>
void describeFoe(graft::Plugin& plugin, std::string_view name, const Values&... values) {
    plugin.actor<Transform, Shape, Body, SpatialIndexed, Foe, Health, Hunter, Bite, Bounty>(
        name, values...);
}

}  // namespace
}  // namespace enemies

GRAFT_PLUGIN(plugin, "enemies", "1.0.0") {
    using namespace enemies;
    using graft::core::Form;

    for (const char* dependency : {"arena", "core", "physics", "spatial"}) {
        plugin.dependsOn(dependency, "1.0");
    }
    plugin.uses<Hit>();
    plugin.uses<Defeated>();
    plugin.uses<Score>();

    plugin.component<Hunter>().parallel().tunable("speed").tunable("spacing");
    plugin.component<Bite>().tunable("damage").tunable("secondsPerBite");
    plugin.component<Bounty>().needs<Transform>().tunable("points").tunable("luck");

    describeFoe(plugin, "enemies.Runner",
                Shape{.form = Form::wedge, .size = {0.9F, 0.8F, 0.8F}, .color = {1, 0.35F, 0.3F}},
                walker(0.4F, 1, Groups::foe), Health{.hp = 20, .maximum = 20});
    describeFoe(plugin, "enemies.Brute",
                Shape{.size = {1.4F, 1.4F, 1.4F}, .color = {0.8F, 0.4F, 1}},
                walker(0.8F, 6, Groups::foe), Health{.hp = 90, .maximum = 90}, Hunter{.speed = 2},
                Bite{.damage = 20}, Bounty{.points = 50, .luck = 0.5F});
}
