// Bodies do what their components say, at any speed and with any fixed step.
#include "plugins/physics_stage.hpp"

#include <algorithm>
#include <array>
#include <random>

namespace graft::test {
namespace {

class PhysicsMotion : public Physics, public testing::WithParamInterface<double> {
protected:
    void run(double seconds) const { play(seconds, GetParam()); }

    static Part round(float radius, float bounce = 0) {
        return {.form = physics::Form::circle, .radius = radius, .bounce = bounce};
    }

    Actor thing(Vec3 position, const Body& value) const {
        return make("", Transform{position}, value);
    }

    static float angleOf(Actor actor) { return actor.get<const Transform>()->rotation.z; }
};

TEST_P(PhysicsMotion, SlowBodiesKeepMovingAndTurningAlsoFarFromTheOrigin) {
    switchGravityOff();
    std::vector<std::pair<Actor, Vec3>> starts;
    for (const Motion motion : {Motion::kinematic, Motion::dynamic}) {
        for (const float x : {0.0F, 4000.0F}) {
            const Vec3 start{x, motion == Motion::dynamic ? 5.0F : 0.0F, 0};
            const Body drifting{
                .motion = motion, .colliders = {Part{}}, .velocity = {0.001F, 0, 0}};
            starts.emplace_back(thing(start, drifting), start);
        }
    }
    const auto wheel = [&](Motion motion, float y) {
        return make("", Transform{{0, y, 0}, {0, 0, 170}},
                    Body{.motion = motion, .colliders = {Part{}}, .spin = 0.002F});
    };
    const std::array wheels{wheel(Motion::kinematic, 10), wheel(Motion::dynamic, 15)};
    run(10);
    for (const auto& [actor, start] : starts) {
        EXPECT_TRUE(isNear(placeOf(actor) - start, {0.01F, 0, 0}, 3e-4F));
        EXPECT_EQ(speedOf(actor).x, 0.001F);
    }
    for (const Actor each : wheels) {
        EXPECT_NEAR(angleOf(each), 170.02, 1e-4);
    }
}

TEST_P(PhysicsMotion, SlowBodiesKeepSlidingRollingAndRiding) {
    thing({0, -0.5F, 0}, {.colliders = {{.width = 40}}});
    const Vec3 slow{0.002F, 0, 0};
    const Actor puck =
        thing({0, 0.515F, 0},
              {.motion = Motion::dynamic, .colliders = {{.friction = 0}}, .velocity = slow});
    const Actor marble = thing({5, 0.505F, 0}, {.motion = Motion::dynamic,
                                                .colliders = {round(0.5F)},
                                                .velocity = slow,
                                                .spin = -0.004F / core::radiansPerDegree});
    thing({10, 3, 0}, {.motion = Motion::kinematic, .colliders = {{.width = 3}}, .velocity = slow});
    const Actor rider = crate({10, 4.015F, 0});
    run(10);
    EXPECT_NEAR(placeOf(puck).x, 0.02, 1e-3);
    EXPECT_NEAR(placeOf(marble).x, 5.02, 1e-3);
    EXPECT_NEAR(placeOf(rider).x, 10.02, 1e-3);
}

TEST_P(PhysicsMotion, ABodyFallsUnderTheWeakestGravityAndStopsByItsDrag) {
    engine().resource<physics::Settings>()->gravity = {0, -1e-4F, 0};
    const Actor feather = crate({});
    const Actor dragged = thing({5, 0, 0}, {.motion = Motion::dynamic,
                                            .colliders = {Part{}},
                                            .velocity = {0.008F, 0, 0},
                                            .gravityScale = 0,
                                            .drag = 0.5F});
    run(10);
    EXPECT_NEAR(placeOf(feather).y, -0.005, 1e-4);
    EXPECT_NEAR(placeOf(dragged).x, 5.016, 1.1e-3);
    EXPECT_EQ(speedOf(dragged), Vec3{});
}

TEST_P(PhysicsMotion, ABallBouncesOffAWallAtAnySpeed) {
    std::vector<std::pair<Actor, float>> balls;
    for (const float speed : {0.005F, 0.9F, 30.0F, 3000.0F}) {
        for (const Part& part : {round(0.5F, 1), Part{.bounce = 1}}) {
            const float y = 5 * static_cast<float>(balls.size());
            thing({1.02F + speed, y, 0}, {.colliders = {{.height = 3}}});
            balls.emplace_back(thing({0, y, 0}, {.motion = Motion::dynamic,
                                                 .colliders = {part},
                                                 .velocity = {speed, 0, 0},
                                                 .gravityScale = 0}),
                               speed);
        }
    }
    run(4);
    for (const auto& [ball, speed] : balls) {
        EXPECT_TRUE(isNear(speedOf(ball), {-speed, 0, 0}, speed / 100));
    }
}

TEST_P(PhysicsMotion, SlowBallsSwapTheirSpeedsAlsoOnAFloor) {
    thing({0, -0.5F, 0}, {.colliders = {{.width = 40, .friction = 0}}});
    const Body resting{.motion = Motion::dynamic, .colliders = {round(0.5F, 1)}};
    const Actor cue = thing({0, 0.505F, 0}, resting);
    const Actor other = thing({1.2F, 0.505F, 0}, resting);
    run(2);
    cue.get<Body>()->velocity.x = 0.1F;
    run(4);
    EXPECT_TRUE(isNear(speedOf(cue), {}, 1e-3F));
    EXPECT_TRUE(isNear(speedOf(other), {0.1F, 0, 0}, 1e-3F));
}

TEST_P(PhysicsMotion, ABallThatLosesNothingKeepsItsHeightAndAnyOtherComesToRest) {
    thing({0, -0.5F, 0}, {.colliders = {{.width = 40}}});
    const Actor perfect =
        thing({0, 5, 0}, {.motion = Motion::dynamic, .colliders = {round(0.5F, 1)}});
    thing({3, 2, 0}, {.motion = Motion::dynamic, .colliders = {round(0.5F, 0.9F)}});
    thing({6, 2, 0}, {.motion = Motion::dynamic, .colliders = {{.bounce = 0.6F}}});
    run(20);
    float highest = 0;
    for (int frame = 0; frame * GetParam() < 2.5; ++frame) {
        run(GetParam());
        highest = std::max(highest, placeOf(perfect).y);
    }
    EXPECT_NEAR(highest, 5, 0.1);
    must(perfect.destroy());
    must(engine().clock().setFixedStep(1.0 / 60));
    EXPECT_TRUE(isAllAtRest());
}

TEST_P(PhysicsMotion, FastBodiesKeepTheirSpeedAndTheirSpin) {
    switchGravityOff();
    std::vector<Actor> bodies;
    for (const Motion motion : {Motion::kinematic, Motion::dynamic}) {
        for (const bool fast : {false, true}) {
            bodies.push_back(
                thing({0, 5 * static_cast<float>(bodies.size()), 0}, {.motion = motion,
                                                                      .colliders = {Part{}},
                                                                      .velocity = {5000, 0, 0},
                                                                      .spin = 36045,
                                                                      .fast = fast}));
        }
    }
    run(1);
    for (const Actor each : bodies) {
        EXPECT_NEAR(placeOf(each).x, 5000, 0.01);
        EXPECT_NEAR(angleOf(each), 45, 0.02);
        EXPECT_EQ(speedOf(each).x, 5000);
        EXPECT_EQ(each.get<const Body>()->spin, 36045);
    }
}

TEST_P(PhysicsMotion, NoSpeedTakesABodyOutOfARoomWithThinWalls) {
    thing({}, {.colliders = {{.width = 10, .height = 0.05F, .offset = {0, 5, 0}},
                             {.width = 10, .height = 0.05F, .offset = {0, -5, 0}},
                             {.width = 0.05F, .height = 10, .offset = {5, 0, 0}},
                             {.width = 0.05F, .height = 10, .offset = {-5, 0, 0}}}});
    std::vector<Actor> inside;
    for (const float speed : {20.0F, 300.0F, 5000.0F, 5e5F}) {
        for (Part part : {round(0.05F, 1), round(0.3F), Part{.width = 0.6F, .height = 0.1F},
                          Part{.width = 0.2F, .height = 0.2F, .bounce = 0.9F}}) {
            part.groups = 2;
            part.mask = 1;
            const auto turn = static_cast<float>(inside.size());
            inside.push_back(thing({}, {.motion = Motion::dynamic,
                                        .colliders = {part},
                                        .velocity = Vec3{std::cos(turn), std::sin(turn), 0} * speed,
                                        .spin = 200 * turn}));
        }
    }
    run(3);
    for (const Actor each : inside) {
        EXPECT_LT(std::max(std::abs(placeOf(each).x), std::abs(placeOf(each).y)), 5);
    }
}

TEST_P(PhysicsMotion, FastBodiesHitMovingAndSleepingOnes) {
    switchGravityOff();
    const auto shot = [&](Vec3 position, float speed, bool fast) {
        return thing(position, {.motion = Motion::dynamic,
                                .colliders = {round(0.05F, 1)},
                                .velocity = {speed, 0, 0},
                                .fast = fast});
    };
    const Actor sleeper = shot({0, 0, 0}, 0, false);
    const Actor fastSleeper = shot({0, 5, 0}, 0, true);
    const Actor batted = shot({0, 10, 0}, 0, false);
    run(1);
    shot({-7, 0, 0}, 400, true);
    shot({-7, 5, 0}, 400, false);
    thing({-7, 10, 0},
          {.motion = Motion::kinematic, .colliders = {{.width = 0.05F}}, .velocity = {400, 0, 0}});
    const Actor left = shot({-7, 15, 0}, 400, true);
    const Actor right = shot({9, 15, 0}, -300, true);
    run(1);
    EXPECT_NEAR(speedOf(sleeper).x, 400, 1);
    EXPECT_NEAR(speedOf(fastSleeper).x, 400, 1);
    EXPECT_NEAR(speedOf(batted).x, 800, 1);
    EXPECT_NEAR(speedOf(left).x, -300, 1);
    EXPECT_NEAR(speedOf(right).x, 400, 1);
}

TEST_P(PhysicsMotion, ABoxSlidesOverTheSeamsOfAFloorButNotThroughACorner) {
    for (int tile = 0; tile < 200; ++tile) {
        thing({static_cast<float>(tile), -0.5F, 0}, {.colliders = {{.friction = 0}}});
    }
    std::vector<std::pair<Actor, float>> boxes;
    for (const float speed : {0.3F, 2.0F, 11.0F, 60.0F}) {
        for (const float height : {0.515F, 2.0F}) {
            boxes.emplace_back(thing({0.1F, height, 0}, {.motion = Motion::dynamic,
                                                         .colliders = {{.groups = 2, .mask = 1}},
                                                         .velocity = {speed, 0, 0}}),
                               speed);
        }
    }
    thing({0, 50, 0}, {.colliders = {Part{}}});
    const Actor diagonal = thing({-7, 43, 0}, {.motion = Motion::dynamic,
                                               .colliders = {Part{}},
                                               .velocity = {200, 200, 0},
                                               .gravityScale = 0});
    run(3);
    for (const auto& [box, speed] : boxes) {
        EXPECT_TRUE(isNear(speedOf(box), {speed, 0, 0}, speed / 100));
    }
    EXPECT_LT(speedOf(diagonal).x + speedOf(diagonal).y, 350);
}

TEST_P(PhysicsMotion, ACircleSlidesOverTheSeamsOfAFloorWithoutAHop) {
    for (int tile = 0; tile < 100; ++tile) {
        thing({static_cast<float>(tile), -0.5F, 0}, {.colliders = {{.friction = 0}}});
    }
    const Part round{.form = physics::Form::circle, .groups = 2, .mask = 1};
    std::vector<std::pair<Actor, float>> circles;
    for (const float speed : {2.0F, 10.0F, 30.0F}) {
        for (const float height : {0.515F, 1.0F, 2.0F}) {
            const physics::Body body{
                .motion = Motion::dynamic, .colliders = {round}, .velocity = {speed, 0, 0}};
            circles.emplace_back(thing({0.1F, height, 0}, body), speed);
        }
    }
    run(1);
    for (int look = 0; look < 10; ++look) {
        run(0.1);
        for (const auto& [circle, speed] : circles) {
            EXPECT_TRUE(isNear(speedOf(circle), {speed, 0, 0}, speed / 100));
        }
    }
}

TEST_P(PhysicsMotion, NoBodyWithASpeedIsStuckAmongObstacles) {
    std::mt19937 random(28);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same run each time
    const auto upTo = [&](float most) { return most * static_cast<float>(random() % 1000) / 1000; };
    for (int tile = -10; tile <= 10; ++tile) {
        const auto along = static_cast<float>(tile);
        for (const Vec3 place : {Vec3{along, -10}, {along, 10}, {-10, along}, {10, along}}) {
            thing(place, {.colliders = {{.friction = 0}}});
        }
        thing({along, upTo(12) - 8, 0},
              {.colliders = {{.width = 2, .height = 0.1F, .angle = upTo(180)}}});
    }
    std::vector<std::pair<Actor, int>> bodies;
    for (int i = 0; i < 40; ++i) {
        const Part part{.form = static_cast<physics::Form>(i % 3 / 2),
                        .width = 0.1F + upTo(1.5F),
                        .height = 0.1F + upTo(1),
                        .radius = 0.1F + upTo(0.5F),
                        .bounce = i % 4 == 0 ? 0.9F : 0,
                        .groups = 2,
                        .mask = 1};
        bodies.emplace_back(
            thing({upTo(16) - 8, 7, 0}, {.motion = Motion::dynamic,
                                         .colliders = {part},
                                         .velocity = {upTo(200) - 100, -upTo(100), 0},
                                         .spin = upTo(2000),
                                         .keepsAngle = i % 5 == 0}),
            0);
    }
    for (int frame = 0; frame < 300; ++frame) {
        std::vector<Vec3> before;
        std::ranges::transform(bodies, std::back_inserter(before),
                               [](const auto& each) { return placeOf(each.first); });
        run(GetParam());
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            auto& [actor, stuck] = bodies[i];
            const double way = core::length(speedOf(actor)) * GetParam();
            stuck =
                way > 0.05 && core::length(placeOf(actor) - before[i]) < way / 20 ? stuck + 1 : 0;
            ASSERT_LT(stuck, 15) << "body " << i << " in frame " << frame;
            ASSERT_LT(std::max(std::abs(placeOf(actor).x), std::abs(placeOf(actor).y)), 10);
        }
    }
}

TEST_P(PhysicsMotion, AStackStandsAndComesToRest) {
    thing({0, -0.5F, 0}, {.colliders = {{.width = 40}}});
    Actor top;
    for (int level = 0; level < 5; ++level) {
        top = crate(
            {0.03F * static_cast<float>(level % 2), 0.52F + 1.02F * static_cast<float>(level), 0});
    }
    run(20);
    EXPECT_TRUE(isNear(placeOf(top), {0, 4.57F, 0}, 0.1F));
    must(engine().clock().setFixedStep(1.0 / 60));
    EXPECT_TRUE(isAllAtRest());
}

INSTANTIATE_TEST_SUITE_P(Steps, PhysicsMotion, testing::Values(1.0 / 500, 1.0 / 60, 1.0 / 10),
                         [](const auto& each) {
                             return std::to_string(std::lround(1 / each.param)) + "ASecond";
                         });

}  // namespace
}  // namespace graft::test
