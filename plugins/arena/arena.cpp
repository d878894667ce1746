// Fighters walk up to their rivals and trade blows. Edit anything here while `./dev run` is
// running, and then run `./dev build`: the same fighters carry on under the new rules.
#include "arena.hpp"

#include <cmath>
#include <string>

namespace arena {
namespace {

struct Blow {
    float damage = 0;
};
GRAFT_TYPE(Blow, "arena.Blow", damage);

struct Position {
    float x = 0;
    float y = 0;
};
GRAFT_TYPE(Position, "arena.Position", x, y);

struct Health {
    float hp = 100;
    float maximum = 100;

    void onMessage(graft::Actor self, const graft::Message& message) {
        if (const Blow* blow = message.as<Blow>()) {
            hp -= blow->damage;
            if (hp <= 0) {
                knockOut(self, message.sender());
            }
        }
    }

    void knockOut(graft::Actor self, graft::Actor winner) {
        self.log("knocked out by " + std::string(winner.name()));
        hp = maximum;
        if (const Score* score = self.get<Score>()) {
            self.set(Score{score->wins, score->losses + 1});
        }
        if (const Score* score = winner.get<Score>()) {
            winner.set(Score{score->wins + 1, score->losses});
        }
    }
};
GRAFT_TYPE(Health, "arena.Health", hp, maximum);

struct Fighter {
    graft::ActorRef rival;
    float speed = 3;
    float damage = 12;
    float secondsPerBlow = 0.5F;
    float cooldown = 0;

    void update(graft::Actor self, const graft::Tick& tick, Position& position) {
        const graft::Actor target = rival.in(self.world());
        const Position* goal = target.get<Position>();
        if (goal == nullptr) {
            return;
        }
        const float reach = 1;
        const float distance = std::hypot(goal->x - position.x, goal->y - position.y);
        cooldown = std::fmax(0.0F, cooldown - tick.dt);
        if (distance > reach) {
            const float share = std::fmin(1.0F, speed * tick.dt / distance);
            position.x += (goal->x - position.x) * share;
            position.y += (goal->y - position.y) * share;
        } else if (cooldown <= 0) {
            target.send(Blow{damage}, self);
            cooldown = secondsPerBlow;
        }
    }
};
GRAFT_TYPE(Fighter, "arena.Fighter", rival, speed, damage, secondsPerBlow, cooldown);

}  // namespace
}  // namespace arena

GRAFT_PLUGIN(plugin, "arena", "1.0.0") {
    using namespace arena;
    plugin.message<Blow>();
    plugin.component<Position>();
    plugin.component<Score>();
    // Fighters that the scene has not tuned follow these defaults when they are edited.
    plugin.component<Health>().tunable("maximum");
    plugin.component<Fighter>().tunable("speed").tunable("damage").tunable("secondsPerBlow");
    plugin.actor<Position, Health, Fighter, Score>("arena.Gladiator");
}
