// A platformer in three plugins. This one has the hero; foes.cpp has the other side, and quest.cpp
// leads from the title through the levels.
//
// Save any file here while `./dev run platformer` is running, and the same game goes on.
#include "hero_parts.hpp"

#include <algorithm>

namespace platformer {

void Legs::jump(Actor self) const {
    self.get<Body>()->velocity.y = jumpSpeed;
    playSound(self.world(), "jump.wav");
}

void Legs::update(Actor self, const Tick& /*tick*/, const Controls& controls, const Transform& at,
                  Body& body) {
    const graft::physics::ShapeHit ground = graft::physics::castShape(
        self.world(), graft::physics::Outline::capsule(0.66F, 0.95F), at.position,
        at.position - Vec3{0, 0.08F, 0}, {.mask = Groups::ground});
    isOnGround = ground.actor && ground.normal.y > 0.7F && dot(body.velocity, ground.normal) < 4;

    // The hero has no friction, so that walls do not hold it. Weightless, it stays on a ramp.
    body.velocity.x = controls.move * speed;
    body.gravityScale = isOnGround && controls.move == 0 && ground.normal.y < 0.99F ? 0.0F : 1.0F;
    if (body.gravityScale == 0) {
        body.velocity.y = 0;
    }
    if (isOnGround && controls.jump) {
        jump(self);
    } else if (isOnGround && controls.drop) {
        graft::physics::dropThrough(self);
    }
}

namespace {

struct Keyboard {
    void update(Actor self, const Tick& /*tick*/, Controls& controls,
                graft::Resource<Session> session) const {
        if (session->isDemo) {
            return;
        }
        const graft::core::Input& input = graft::core::inputOf(self);
        const float keys = input.axis(Key::a | Key::left, Key::d | Key::right);
        controls = {.move = std::clamp(keys + input.leftStick.x, -1.0F, 1.0F),
                    .jump = input.wasPressed(Key::space | Key::w | Key::up | Key::padSouth),
                    .drop = input.wasPressed(Key::s | Key::down | Key::padEast),
                    .fire = input.wasPressed(Key::x | Key::padWest)};
    }
};
GRAFT_TYPE(Keyboard, "hero.Keyboard");

/// Chooses the frame of hero.png: standing, two of running, and jumping.
struct Pose {
    float stride = 0;

    void update(Actor /*self*/, const Tick& tick, const Controls& controls, const Legs& legs,
                Sprite& sprite) {
        stride = controls.move != 0 ? std::fmod(stride + 8 * tick.dt, 2.0F) : 0;
        sprite.flipX = controls.move != 0 ? controls.move < 0 : sprite.flipX;
        if (!legs.isOnGround) {
            sprite.frame = 3;
        } else {
            sprite.frame = controls.move != 0 ? 1 + static_cast<std::uint32_t>(stride) : 0;
        }
    }
};
GRAFT_TYPE(Pose, "hero.Pose");

}  // namespace
}  // namespace platformer

GRAFT_PLUGIN(plugin, "hero", "1.0.0") {
    using namespace platformer;
    plugin.dependsOn("core", "1.0");
    plugin.dependsOn("physics", "1.0");
    plugin.uses<graft::core::Input>();
    plugin.uses<graft::core::Parent>();

    plugin.resource<Session>();
    plugin.component<Controls>();
    plugin.component<Keyboard>();
    plugin.component<Pose>();
    // The running hero follows a tunable's default when you edit that.
    plugin.component<Legs>().tunable("speed").tunable("jumpSpeed").unit("speed", "m/s");
    describeAbilities(plugin);
    describeAutopilot(plugin);
    describeCombat(plugin);
    describeScreen(plugin);
}
