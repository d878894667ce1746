// The player. A person or the autopilot writes the Controls, and the rest only reads them.
#include "parts.hpp"

#include <algorithm>
#include <string>

namespace arena {
namespace {

using graft::core::direction;
using graft::core::Key;

/// Emitted to all who subscribe.
struct GameOver {};
GRAFT_TYPE(GameOver, "arena.GameOver");

struct Controls {
    Vec3 move;
    Vec3 aim{1, 0, 0};
    bool fire = false;
};
GRAFT_TYPE(Controls, "arena.Controls");

/// Shoots at the nearest foe, circles away from it, and fetches pickups when there is room.
struct Autopilot {
    float caution = 5;

    void update(Actor self, const Tick& /*tick*/, const Transform& at, Controls& controls) const {
        const graft::spatial::Index index(self.world());
        const auto foe = index.nearest(at.position, {.with = graft::typeId<Foe>()});
        const auto pickup = index.nearest(at.position, {.with = graft::typeId<Pickup>()});
        controls.fire = static_cast<bool>(foe.actor);
        controls.aim = foe.actor ? direction(foe.position - at.position) : controls.aim;
        if (foe.actor && foe.distance < caution) {
            const Vec3 sideways{-controls.aim.y, controls.aim.x, 0};
            controls.move = direction(sideways - controls.aim - at.position * 0.08F);
        } else {
            // With no pickup, that is the way to the centre.
            const Vec3 way = pickup.position - at.position;
            controls.move = graft::core::length(way) > 0.2F ? direction(way) : Vec3{};
        }
    }
};
GRAFT_TYPE(Autopilot, "arena.Autopilot");

/// Takes over from the autopilot at the first key.
struct Keyboard {
    void update(Actor self, const Tick& /*tick*/, const Transform& at, Controls& controls,
                graft::Resource<graft::core::Input> input) const {
        const Vec3 move{input->axis(Key::a | Key::left, Key::d | Key::right),
                        input->axis(Key::s | Key::down, Key::w | Key::up), 0};
        const bool fire = input->isHeld(Key::mouseLeft | Key::space);
        if (move != Vec3{} || fire) {
            self.setEnabled<Autopilot>(false);
        }
        if (!self.enabled<Autopilot>()) {
            controls = {direction(move), direction(input->pointer - at.position), fire};
        }
    }
};
GRAFT_TYPE(Keyboard, "arena.Keyboard");

struct Legs {
    float speed = 7;

    void update(Actor /*self*/, const Tick& /*tick*/, const Controls& controls, Transform& at,
                Body& body) const {
        body.velocity = controls.move * speed;
        at.rotation = rotationToward(controls.aim);
    }
};
GRAFT_TYPE(Legs, "arena.Legs");

struct Gun {
    float secondsPerShot = 0.2F;
    float cooldown = 0;
    float boost = 0;

    void update(Actor self, const Tick& tick, const Controls& controls, const Transform& at) {
        cooldown = std::max(0.0F, cooldown - tick.dt);
        boost = std::max(0.0F, boost - tick.dt);
        if (controls.fire && cooldown == 0) {
            const Vec3 way = graft::core::rotated({1, 0, 0}, at.rotation);
            shoot(self, at.position + way * 0.6F, way);
            cooldown = boost > 0 ? secondsPerShot / 3 : secondsPerShot;
        }
    }

    void onMessage(Actor /*self*/, const graft::Message& message) {
        if (const auto* more = message.as<Boost>()) {
            boost += more->seconds;
        }
    }
};
GRAFT_TYPE(Gun, "arena.Gun");

/// Starts the waves and the score again when the player is defeated.
struct Comeback {
    void awake(Actor self) const { self.subscribe<GameOver>(); }

    // The emitted message comes after any other hits of this frame, which so miss the new life.
    void onMessage(Actor self, const graft::Message& message) const {
        if (message.as<Defeated>() != nullptr) {
            self.world().emit(GameOver{}, self);
        }
        if (message.as<GameOver>() == nullptr) {
            return;
        }
        Score& score = *self.world().resource<Score>();
        self.log("game over in wave " + std::to_string(score.wave) + ", with " +
                 std::to_string(score.points) + " points");
        score = {.best = std::max(score.best, score.points), .kills = score.kills};
        self.get<Health>()->hp = self.get<Health>()->maximum;
        self.set(Transform{});
    }
};
GRAFT_TYPE(Comeback, "arena.Comeback");

}  // namespace

void describePlayer(graft::Plugin& plugin) {
    plugin.message<GameOver>();
    plugin.component<Autopilot>().tunable("caution");
    plugin.component<Comeback>().needs<Health>();
    // The running player follows a tunable's default when you edit that.
    plugin.component<Legs>().tunable("speed").range("speed", 0, 20).unit("speed", "m/s");
    plugin.component<Gun>().tunable("secondsPerShot");

    // Components tick in this order.
    plugin.archetype<Uses<Transform>, Uses<Shape>, Uses<Body>, Uses<SpatialIndexed>, Hero, Health,
                     Controls, Autopilot, Keyboard, Legs, Gun, Comeback>(
        "arena.Player",
        Shape{.form = graft::core::Form::wedge, .size = {1.2F, 1, 1}, .color = {0.3F, 0.9F, 1}},
        walker(0.45F, 3, Groups::hero));
}

}  // namespace arena
