// What other plugins may use, once they depend on "hero".
#pragma once

#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace platformer {

using graft::Actor;
using graft::Tick;
using graft::Vec3;
using graft::core::Key;
using graft::core::playSound;
using graft::core::Sprite;
using graft::core::Transform;
using graft::physics::Body;

/// The groups of colliders, as the scenes give them.
struct Groups {
    static constexpr std::uint16_t ground = 1;
    static constexpr std::uint16_t hero = 2;
    static constexpr std::uint16_t foe = 4;
    static constexpr std::uint16_t item = 8;
};

/// A resource.
struct Session {
    /// Whether the autopilot plays.
    bool isDemo = false;
};
GRAFT_TYPE(Session, "hero.Session");

/// A message.
struct Hit {
    int damage = 1;
};
GRAFT_TYPE(Hit, "hero.Hit");

/// The message by which Health tells its siblings that it has run out. They decide what follows.
struct Defeated {};
GRAFT_TYPE(Defeated, "hero.Defeated");

struct Health {
    int hp = 1;
    int maximum = 1;
    /// How long nothing hurts after a hit, and how much of that time is left.
    float mercy = 0.2F;
    float mercyLeft = 0;

    float share() const { return static_cast<float>(hp) / static_cast<float>(maximum); }

    void update(Actor self, const Tick& tick, const Transform& at, Sprite& sprite);
    void onMessage(Actor self, const graft::Message& message);
};
GRAFT_TYPE(Health, "hero.Health");

/// A person or the autopilot writes these, and the rest of the hero only reads them.
struct Controls {
    /// From -1 for left to 1 for right.
    float move = 0;
    /// Each is true in the frame in which its key is pressed.
    bool jump = false;
    bool drop = false;
    bool fire = false;
};
GRAFT_TYPE(Controls, "hero.Controls");

/// What the hero has learned. Any plugin may add a subclass.
struct Ability {
    Ability() = default;
    Ability(const Ability&) = default;
    Ability(Ability&&) = default;
    Ability& operator=(const Ability&) = default;
    Ability& operator=(Ability&&) = default;
    virtual ~Ability() = default;

    /// For the screen.
    virtual std::string title() const = 0;
    /// Runs once a frame.
    virtual void use(Actor hero, const Tick& tick, const Controls& controls) = 0;
};
GRAFT_TYPE(Ability, "hero.Ability");

struct Inventory {
    std::map<std::string, int> items;
    std::vector<std::unique_ptr<Ability>> abilities;

    int count(const std::string& item) const {
        const auto found = items.find(item);
        return found != items.end() ? found->second : 0;
    }

    void update(Actor self, const Tick& tick, const Controls& controls);
};
GRAFT_TYPE(Inventory, "hero.Inventory");

/// Null while the title is shown.
inline Actor heroOf(graft::World world) {
    return world.find("hero");
}

inline Vec3 positionOf(Actor actor) {
    return graft::core::worldTransform(actor).position;
}

/// Makes a shot from its prefab. It is in the shooter's scene, so it goes with the level.
inline void shoot(Actor shooter, std::string_view prefab, Vec3 from, Vec3 way) {
    shooter.spawn(prefab,
                  Transform{.position = from, .rotation = graft::core::rotationToward(way)});
    playSound(shooter.world(), "shot.wav");
}

}  // namespace platformer
