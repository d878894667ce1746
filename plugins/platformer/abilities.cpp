// Polymorphic values: a scene names the class, a pickup hands it over, and a save keeps it.
#include "hero_parts.hpp"

#include <algorithm>

namespace platformer {
namespace {

struct DoubleJump : Ability {
    bool isSpent = false;

    std::string title() const override { return "feather: jump twice"; }

    void use(Actor hero, const Tick& /*tick*/, const Controls& controls) override {
        const Legs& legs = *hero.get<const Legs>();
        if (legs.isOnGround) {
            isSpent = false;
        } else if (controls.jump && !isSpent) {
            isSpent = true;
            legs.jump(hero);
        }
    }
};
GRAFT_TYPE(DoubleJump, "hero.DoubleJump", isSpent);

struct Wand : Ability {
    float secondsPerShot = 0.4F;
    float cooldown = 0;

    std::string title() const override { return "wand: press X"; }

    void use(Actor hero, const Tick& tick, const Controls& controls) override {
        cooldown = std::max(0.0F, cooldown - tick.dt);
        if (controls.fire && cooldown == 0) {
            cooldown = secondsPerShot;
            const Vec3 way{hero.get<const Sprite>()->flipX ? -1.0F : 1.0F, 0, 0};
            shoot(hero, "spark", positionOf(hero) + way * 0.5F, way);
        }
    }
};
GRAFT_TYPE(Wand, "hero.Wand", secondsPerShot, cooldown);

}  // namespace

void Inventory::update(Actor self, const Tick& tick, const Controls& controls) {
    for (const std::unique_ptr<Ability>& ability : abilities) {
        ability->use(self, tick, controls);
    }
}

void describeAbilities(graft::Plugin& plugin) {
    plugin.subclasses<Ability, DoubleJump, Wand>();
    plugin.component<Inventory>().needs<Legs>().needs<Sprite>();
}

}  // namespace platformer
