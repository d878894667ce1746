// What stands in the hero's way. The scenes make each kind as a prefab.
#include "hero.hpp"

namespace platformer {
namespace {

/// Hurts on touch. If it has Health, it is hurt by a hero who lands on it.
struct Harm {
    void onTrigger(Actor self, const graft::Trigger& trigger) const {
        const auto* body = trigger.other.get<const Body>();
        if (trigger.phase == graft::ContactPhase::exit || trigger.other != heroOf(self.world())) {
            return;
        }
        const bool isAbove = positionOf(trigger.other).y > positionOf(self).y + 0.3F;
        if (!self.has<Health>() || !isAbove) {
            trigger.other.send(Hit{}, self);
        } else if (body->velocity.y < 0) {
            graft::physics::applyImpulse(trigger.other, {0, 10 - body->velocity.y, 0});
            self.send(Hit{}, trigger.other);
        }
    }
};
GRAFT_TYPE(Harm, "foes.Harm");

/// Leaves a prefab behind when it is defeated. Its children go with it.
struct Loot {
    std::string prefab = "coin";

    void onMessage(Actor self, const graft::Message& message) const {
        if (message.as<Defeated>() != nullptr) {
            self.spawn(prefab, Transform{.position = positionOf(self)});
            self.destroy();
        }
    }
};
GRAFT_TYPE(Loot, "foes.Loot");

struct Patrol {
    float speed = 1.5F;
    float secondsEachWay = 2;
    float seconds = 0;

    void update(Actor /*self*/, const Tick& tick, Body& body, Sprite& sprite) {
        seconds = std::fmod(seconds + tick.dt, 2 * secondsEachWay);
        sprite.flipX = seconds < secondsEachWay;
        body.velocity.x = sprite.flipX ? -speed : speed;
    }
};
GRAFT_TYPE(Patrol, "foes.Patrol");

struct Turret {
    /// The prefab says "head", which is each instance's own child.
    graft::ActorRef head;
    float reach = 9;
    float secondsPerShot = 1.5F;
    float cooldown = 0.5F;

    void update(Actor self, const Tick& tick) {
        const Actor hero = heroOf(self.world());
        const Actor gun = head.in(self.world());
        const Vec3 way = positionOf(hero) - positionOf(gun);
        if (!hero || !gun.alive() || graft::core::length(way) > reach) {
            return;
        }
        gun.get<Transform>()->rotation = graft::core::rotationToward(way);
        cooldown -= tick.dt;
        if (cooldown <= 0) {
            cooldown = secondsPerShot;
            shoot(self, "bolt", positionOf(gun) + graft::core::direction(way) * 0.5F, way);
        }
    }
};
GRAFT_TYPE(Turret, "foes.Turret");

/// Edit the steps during the fight: the boss goes on from the one that it is in.
struct Boss {
    /// The child that shows its health.
    graft::ActorRef bar;
    graft::Sequence sequence;

    void update(Actor self, const Tick& tick, Body& body, Sprite& sprite) {
        const Actor hero = heroOf(self.world());
        const Vec3 way = positionOf(hero) - positionOf(self);
        sprite.flipX = way.x < 0;
        sequence.run(self, tick, [&](graft::Steps& steps) {
            if (steps.waitUntil("sleep", hero && graft::core::length(way) < 10)) {
                bar.in(self.world()).setActive(true);
                self.log("wakes");
            }
            if (steps.during("roar", 0.7)) {
                sprite.frame = steps.progress() < 1 ? 1 : 0;
            }
            for (int shot = 0; shot < 2; ++shot) {
                if (steps.wait("spit", 0.4)) {
                    shoot(self, "bolt", positionOf(self), way);
                }
            }
            if (steps.once("leap")) {
                body.velocity = {std::copysign(4.0F, way.x), 14, 0};
            }
            if (steps.waitUntil("land", std::abs(body.velocity.y) < 0.01F)) {
                body.velocity = {};
            }
            steps.wait("rest", 0.8);
            steps.goTo("roar");
        });
    }
};
GRAFT_TYPE(Boss, "foes.Boss");

}  // namespace
}  // namespace platformer

GRAFT_PLUGIN(plugin, "foes", "1.0.0") {
    using namespace platformer;
    plugin.dependsOn("core", "1.0");
    plugin.dependsOn("physics", "1.0");
    plugin.dependsOn("hero", "1.0");
    plugin.uses<Transform>();
    plugin.uses<graft::core::Parent>();
    plugin.uses<Health>();
    plugin.uses<Hit>();
    plugin.uses<Defeated>();

    plugin.component<Harm>();
    plugin.component<Loot>();
    plugin.component<Patrol>().tunable("speed");
    plugin.component<Turret>().tunable("reach").tunable("secondsPerShot");
    plugin.component<Boss>();
}
