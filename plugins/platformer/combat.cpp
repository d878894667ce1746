// Health and shots, for the hero and the foes alike.
#include "hero_parts.hpp"

#include <algorithm>

namespace platformer {

void Health::update(Actor self, const Tick& tick, const Transform& at, Sprite& sprite) {
    constexpr float bottom = -8;
    mercyLeft = std::max(0.0F, mercyLeft - tick.dt);
    sprite.color.a = std::fmod(mercyLeft, 0.2F) > 0.1F ? 0.4F : 1;
    if (at.position.y < bottom) {
        self.send(Hit{hp});
    }
}

void Health::onMessage(Actor self, const graft::Message& message) {
    const Hit* hit = message.as<Hit>();
    if (hit == nullptr || hp <= 0 || mercyLeft > 0) {
        return;
    }
    hp = std::max(0, hp - hit->damage);
    mercyLeft = mercy;
    playSound(self.world(), "hurt.wav");
    if (hp == 0) {
        self.sendNow(Defeated{}, message.sender());
    }
}

namespace {

/// Flies along its own X. Its collider's mask says whom it hits.
struct Shot {
    float speed = 12;
    float secondsLeft = 1;

    void update(Actor self, const Tick& tick, const Transform& at, Body& body) {
        body.velocity = graft::core::rotated({speed, 0, 0}, at.rotation);
        secondsLeft -= tick.dt;
        if (secondsLeft <= 0) {
            self.destroy();
        }
    }

    void onTrigger(Actor self, const graft::Trigger& trigger) const {
        trigger.other.send(Hit{}, self);
        self.destroy();
    }
};
GRAFT_TYPE(Shot, "hero.Shot");

}  // namespace

void describeCombat(graft::Plugin& plugin) {
    plugin.message<Hit>();
    plugin.message<Defeated>();
    plugin.component<Health>().range("maximum", 1, 100);
    plugin.component<Shot>();
}

}  // namespace platformer
