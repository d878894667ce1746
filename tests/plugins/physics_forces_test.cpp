#include "plugins/physics_stage.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <limits>

namespace graft::test {
namespace {

using physics::ConstantForce;

/// With no gravity.
class PhysicsForces : public Physics {
protected:
    PhysicsForces() { switchGravityOff(); }

    /// Its mass is 6, and its inertia 1.
    Actor block(Vec3 position = {}) const {
        const Actor made = crate(position, "block");
        made.get<Body>()->mass = 6;
        return made;
    }

    static float radiansOfSpin(Actor actor) { return spinOf(actor) * core::radiansPerDegree; }
};

TEST_F(PhysicsForces, AnImpulseChangesTheVelocityAtOnceAndOffCentreTheSpin) {
    const Actor pushed = block({5, 5, 0});
    EXPECT_TRUE(physics::applyImpulse(pushed, {12, 0, 9}));
    EXPECT_TRUE(isNear(speedOf(pushed), {2, 0, 0}));
    EXPECT_TRUE(physics::applyImpulseAt(pushed, {0, 6, 0}, {5.5F, 5, 0}));
    EXPECT_TRUE(isNear(speedOf(pushed), {2, 1, 0}));
    EXPECT_NEAR(radiansOfSpin(pushed), 3, 1e-4);
    EXPECT_TRUE(physics::applyAngularImpulse(pushed, -1));
    EXPECT_NEAR(radiansOfSpin(pushed), 2, 1e-4);
    pushed.get<Body>()->keepsAngle = true;
    physics::applyAngularImpulse(pushed, 5);
    EXPECT_NEAR(radiansOfSpin(pushed), 2, 1e-4);
}

TEST_F(PhysicsForces, ALeverCountsFromTheCentreOfMassInTheWorld) {
    const Actor pushed = block({1, 0, 0});
    pushed.get<Body>()->colliders[0].offset.x = 2;
    must(pushed.add(core::Parent{make("frame", Transform{{10, 0, 0}, {0, 0, 90}})}));
    physics::applyImpulseAt(pushed, {1, 0, 0}, {10, 3, 0});
    EXPECT_NEAR(radiansOfSpin(pushed), 0, 1e-4);
    physics::applyForceAt(pushed, {1, 0, 0}, {10, 1, 0}, 0.5F);
    frames(40);
    EXPECT_NEAR(radiansOfSpin(pushed), 1, 1e-4);
}

TEST_F(PhysicsForces, AForceActsEvenlyForItsSecondsAndThenEnds) {
    const Actor pushed = block();
    EXPECT_TRUE(physics::applyForce(pushed, {6, 0, 0}, 0.51F));
    EXPECT_TRUE(physics::applyTorque(pushed, 2, 0.25F));
    EXPECT_EQ(speedOf(pushed), Vec3{});
    frames(6);
    EXPECT_TRUE(isNear(speedOf(pushed), {0.1F, 0, 0}));
    frames(60);
    EXPECT_TRUE(isNear(speedOf(pushed), {0.51F, 0, 0}));
    EXPECT_NEAR(radiansOfSpin(pushed), 0.5, 1e-4);
}

TEST_F(PhysicsForces, AForceForEachFramesTimeDoesTheSameAtAnyFrameRate) {
    for (const int rate : {20, 50, 60, 144, 1000}) {
        const Actor pushed = block();
        for (int frame = 0; frame < rate; ++frame) {
            physics::applyForce(pushed, {6, 0, 0}, 1 / static_cast<float>(rate));
            must(world().step(1.0 / rate));
        }
        EXPECT_NEAR(placeOf(pushed).x, 0.5, 0.02) << rate;
        frames(2);
        EXPECT_NEAR(speedOf(pushed).x, 1, 1e-4) << rate;
        must(pushed.destroy());
    }
}

TEST_F(PhysicsForces, VeryManyForcesKeepTheirSumAndDoNotPileUp) {
    const Actor pushed = block();
    for (int count = 1; count <= 200; ++count) {
        physics::applyForce(pushed, {6, 0, 0}, static_cast<float>(count) / 1000);
    }
    const std::string pushes = host::toJson(must(world().getResource("physics.Physics", "pushes")));
    EXPECT_EQ(std::ranges::count(pushes, 'q'), 64) << "each has a torque: " << pushes;
    frames(15);
    EXPECT_NEAR(speedOf(pushed).x, 20.1, 1e-3);
}

TEST_F(PhysicsForces, EachKindWakesASleeper) {
    const std::vector<std::function<void(Actor)>> kinds{
        [](Actor actor) {
            physics::applyImpulse(actor, {1, 0, 0});
        },
        [](Actor actor) { physics::applyAngularImpulse(actor, 1); },
        [](Actor actor) {
            physics::applyForce(actor, {0.01F, 0, 0}, 1);
        },
        [](Actor actor) { physics::applyTorque(actor, 1, 0.01F); },
        [](Actor actor) {
            must(actor.add(ConstantForce{.force = {0.01F, 0, 0}}));
        }};
    for (const auto& push : kinds) {
        const Actor sleeper = block();
        frames(40);
        EXPECT_TRUE(world().getResource("physics.Physics", "sleepers[0]"));
        push(sleeper);
        frames(50);
        EXPECT_FALSE(isAllAtRest());
        must(sleeper.destroy());
    }
}

TEST_F(PhysicsForces, AConstantForceFromASceneActsWhileItIsOn) {
    ASSERT_EQ(tryScene(R"({"name": "rocket", "components": {
        "core.Transform": {"rotation": {"z": 90}, "scale": {"x": -1}},
        "physics.Body": {"motion": "dynamic", "mass": 6, "colliders": [{}]},
        "physics.ConstantForce": {"force": {"x": 12}}}})"),
              "ok");
    const Actor rocket = engine().find("rocket");
    frames(30);
    EXPECT_TRUE(isNear(speedOf(rocket), {1, 0, 0}));
    rocket.get<ConstantForce>()->local = true;
    frames(30);
    EXPECT_TRUE(isNear(speedOf(rocket), {1, -1, 0}));
    must(rocket.setEnabled<ConstantForce>(false));
    frames(30);
    EXPECT_TRUE(isNear(speedOf(rocket), {1, -1, 0}));
    must(rocket.setEnabled<ConstantForce>(true));
    must(rocket.set(ConstantForce{{0, 6, 0}, 1, true, Vec3{0.5F, 0, 0}}));
    frames(30);
    EXPECT_NEAR(radiansOfSpin(rocket), -2, 1e-3) << "mirrored, both turn it clockwise";
}

TEST_F(PhysicsForces, ABodyThatAConstantForcePressesAgainstAWallSleeps) {
    floor();
    const Actor pressed = block({0, 1, 0});
    must(pressed.add(ConstantForce{.force = {0, -50, 0}}));
    frames(90);
    EXPECT_TRUE(isAllAtRest());
    pressed.get<ConstantForce>()->force.y = 50;
    frames(30);
    EXPECT_GT(placeOf(pressed).y, 1.4);
}

TEST_F(PhysicsForces, ACallWithABadActorOrValueDoesNothing) {
    const Actor pushed = block();
    const Actor gone = block({5, 0, 0});
    EXPECT_TRUE(physics::applyForce(gone, {1, 0, 0}, 5));
    must(gone.destroy());
    for (const Actor actor : {gone, Actor(), zone({9, 0, 0}), make("bare", Transform{})}) {
        EXPECT_FALSE(physics::applyImpulse(actor, {1, 0, 0}));
        EXPECT_FALSE(physics::applyForce(actor, {1, 0, 0}, 1));
    }
    const float nan = std::numeric_limits<float>::quiet_NaN();
    EXPECT_FALSE(physics::applyImpulse(pushed, {nan, 0, 0}));
    EXPECT_FALSE(physics::applyForceAt(pushed, {1, 0, 0}, {0, nan, 0}, 1));
    EXPECT_FALSE(physics::applyTorque(pushed, 1, -1));
    frames(2);
    EXPECT_EQ(speedOf(pushed), Vec3{});
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_TRUE(contains(lines[0], "block: a push's impulse.x is nan"));
    EXPECT_TRUE(contains(lines[1], "block: a push's point.y is nan"));
    EXPECT_TRUE(contains(lines[2], "block: a push's seconds is -1"));
    EXPECT_TRUE(contains(outcome(pushed.add(ConstantForce{.torque = nan})), "torque is nan"));
}

TEST_F(PhysicsForces, ForcesThatAreStillToActAreExact) {
    block();
    must(crate({0, 3, 0}).add(ConstantForce{.force = {0, -9, 0}, .torque = 1}));
    EXPECT_TRUE(isExactFor(48, [&](int frame) {
        if (frame % 6 == 0) {
            physics::applyForceAt(engine().find("block"), {1, 7, 0}, {0.3F, 0, 0}, 0.13F);
        }
    }));
    EXPECT_GT(speedOf(engine().find("block")).x, 0.05);
}

}  // namespace
}  // namespace graft::test
