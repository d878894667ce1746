// What stands in the arena. The scene says where, and makes kinds of pickups as prefabs.
#include "parts.hpp"

#include <algorithm>
#include <string>

namespace arena {

// Its collider's mask lets it meet the player alone.
void Pickup::onTrigger(Actor self, const graft::Trigger& trigger) const {
    auto* health = trigger.other.get<Health>();
    if (trigger.phase != graft::ContactPhase::enter || health == nullptr) {
        return;
    }
    health->hp = std::min(health->maximum, health->hp + healing);
    trigger.other.send(Boost{boost}, self);
    self.world().resource<Score>()->points += points;
    throwSparks(self.world(), self.get<const Transform>()->position, {1, 1, 0.7F}, 20);
    self.destroy();
}

namespace {

/// Its actor's Animator plays door.json as soon as their layer is presented.
struct Door {
    void onAnimationEvent(Actor self, const graft::AnimationEvent& event) const {
        throwSparks(self.world(), self.get<const Transform>()->position, {1, 0.8F, 0.3F}, 30);
        self.log("is " + std::string(event.marker));
    }
};
GRAFT_TYPE(Door, "arena.Door");

struct Scoreboard {
    graft::ActorRef player;

    void update(Actor self, const Tick& /*tick*/, graft::core::Text& label,
                graft::Resource<Score> score) const {
        const auto* health = player.in(self.world()).get<const Health>();
        label.text = "wave " + std::to_string(score->wave) + "    health " +
                     std::to_string(health != nullptr ? std::lround(health->hp) : 0) +
                     "    score " + std::to_string(score->points) + "    best " +
                     std::to_string(score->best);
    }
};
GRAFT_TYPE(Scoreboard, "arena.Scoreboard");

}  // namespace

void describeLevel(graft::Plugin& plugin) {
    plugin.message<Boost>();
    plugin.component<Pickup>().needs<Transform>();
    plugin.component<Door>().needs<Transform>();
    plugin.component<Scoreboard>().every(6);

    // Both the shape and the collider are of size 1, so that a scale makes any wall.
    plugin.actor<Transform, Shape, Body>("arena.Wall", Shape{.color = {0.25F, 0.28F, 0.38F}},
                                         Body{.colliders = {graft::physics::Collider{}}});
    plugin.actor<Transform, Shape, Body, SpatialIndexed, Pickup>(
        "arena.Item", Shape{.form = graft::core::Form::ball, .size = {0.6F, 0.6F, 0.6F}},
        sensor(graft::physics::Motion::fixed, 0.5F, Groups::hero));
}

}  // namespace arena
