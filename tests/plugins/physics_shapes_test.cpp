// Capsules and polygons.
#include "plugins/physics_stage.hpp"

#include <algorithm>
#include <limits>
#include <random>

namespace graft::test {
namespace {

using physics::Shapes;

class PhysicsShapes : public Physics {
protected:
    Actor fixedShapes(Vec3 position, const Shapes& shapes) const {
        return make("", Transform{position}, Body{}, shapes);
    }

    std::string refusalOf(const std::string& shapes) const {
        return tryScene(R"({"name": "odd", "components": {"core.Transform": {}, "physics.Body": {},
                            "physics.Shapes": )" +
                        shapes + "}}");
    }
};

TEST_F(PhysicsShapes, ACapsuleSlidesOverTheSeamsOfAFloorAndDownThoseOfAWall) {
    for (int tile = -2; tile < 20; ++tile) {
        const auto place = static_cast<float>(tile);
        make("", Transform{{place, -0.5F, 0}}, Body{.colliders = {Part{}}});
        make("", Transform{{50, place, 0}}, Body{.colliders = {Part{}}});
    }
    const Actor walker = hero({0, 0.2F, 0});
    const Actor sled = shaped("sled", {-1.2F, 0.3F, 0},
                              {.capsules = {{.width = 1, .height = 0.4F, .friction = 0}}});
    frames(30);
    const Actor climber = hero({49, 17, 0});
    must(climber.add(physics::ConstantForce{.force = {30, 0, 0}}));
    walker.get<Body>()->velocity.x = 7;
    sled.get<Body>()->velocity.x = 3;
    for (int frame = 1; frame <= 100; ++frame) {
        frames();
        ASSERT_TRUE(isNear(speedOf(walker), {7, 0, 0}, 1e-3F)) << frame;
        ASSERT_TRUE(isNear(speedOf(sled), {3, 0, 0}, 1e-2F)) << frame;
        ASSERT_NEAR(speedOf(climber).y, -9.81 * frame / 60, 1e-2) << frame;
    }
}

TEST_F(PhysicsShapes, ACapsuleWalksUpARampAndOntoItsPlateau) {
    floor();
    fixedShapes({2, 0, 0}, {.polygons = {{.points = {{0, 0}, {4, 0}, {4, 2}}}}});
    make("plateau", Transform{{11, 1, 0}}, Body{.colliders = {{.width = 10, .height = 2}}});
    const Actor walker = hero({});
    for (int frame = 0; frame < 240; ++frame) {
        walker.get<Body>()->velocity.x = 3;
        frames();
    }
    EXPECT_GT(placeOf(walker).x, 11);
    EXPECT_NEAR(placeOf(walker).y, 3, 0.02);
}

TEST_F(PhysicsShapes, ACapsuleIsRoundAtItsEndsAndStraightBetween) {
    const Actor pill = fixedShapes({}, {.capsules = {{.width = 4, .height = 2}}});
    const auto down = [&](float x) { return physics::castRay(engine(), {x, 5, 0}, {x, -5, 0}); };
    EXPECT_TRUE(isNear(down(0.9F).point, {0.9F, 1, 0}));
    EXPECT_TRUE(isNear(down(-1.6F).point, {-1.6F, 0.8F, 0}));
    EXPECT_TRUE(isNear(down(-1.6F).normal, {-0.6F, 0.8F, 0}));
    EXPECT_FALSE(down(2.01F).actor);
    EXPECT_FALSE(physics::castRay(engine(), {0, 0.5F, 0}, {0, -5, 0}).actor) << "it starts inside";

    pill.get<Transform>()->scale = {-0.25F, 2, 1};
    EXPECT_TRUE(isNear(down(0.3F).point, {0.3F, 1.9F, 0})) << "it stands now";
}

TEST_F(PhysicsShapes, EachFormRestsOnEachOther) {
    const std::vector<std::pair<Body, Shapes>> forms{
        {{.colliders = {Part{}}}, {}},
        {{.colliders = {{.form = physics::Form::circle}}}, {}},
        {{}, {.capsules = {{.width = 2, .height = 1}}}},
        {{}, {.capsules = {{.width = 0.5F, .height = 1}}}},
        {{}, {.polygons = {{.points = {{-1, -0.5F}, {-0.5F, 0.5F}, {0.5F, 0.5F}, {1, -0.5F}}}}}}};
    std::vector<Actor> uppers;
    for (const auto& [lowerBody, lowerShapes] : forms) {
        for (auto [upperBody, upperShapes] : forms) {
            const float x = 4 * static_cast<float>(uppers.size());
            make("", Transform{{x, 0, 0}}, lowerBody, lowerShapes);
            upperBody.motion = Motion::dynamic;
            uppers.push_back(make("", Transform{{x, 1.3F, 0}}, upperBody, upperShapes));
        }
    }
    frames(70);
    for (std::size_t i = 0; i < uppers.size(); ++i) {
        EXPECT_TRUE(isNear(placeOf(uppers[i]), {4 * static_cast<float>(i), 1, 0}, 0.02F)) << i;
    }
    EXPECT_TRUE(isAllAtRest());
}

TEST_F(PhysicsShapes, ACapsuleThatTopplesEndsFlatAndAsleep) {
    floor();
    const Actor pin = shaped("pin", {0, 1.5F, 0}, {.capsules = {{.width = 0.5F}}});
    pin.get<Transform>()->rotation.z = 20;
    frames(300);
    EXPECT_NEAR(placeOf(pin).y, 0.25, 0.02);
    EXPECT_NEAR(angleOf(pin), 90, 0.5);
    EXPECT_TRUE(isAllAtRest());
}

TEST_F(PhysicsShapes, APolygonMayGoEitherWayRoundAndIsMirroredAndStretchedByTheScale) {
    for (const std::vector<physics::Point>& points :
         {std::vector<physics::Point>{{0, 0}, {2, 0}, {2, 1}},
          std::vector<physics::Point>{{2, 1}, {2, 0}, {1, 0}, {0, 0}}}) {
        const Actor ramp = fixedShapes({}, {.polygons = {{.points = points}}});
        EXPECT_TRUE(isNear(physics::castRay(engine(), {1, 5, 0}, {1, -5, 0}).point, {1, 0.5F, 0}));
        ramp.get<Transform>()->scale = {-2, 3, 1};
        const physics::RayHit hit = physics::castRay(engine(), {-2, 5, 0}, {-2, -5, 0});
        EXPECT_TRUE(isNear(hit.point, {-2, 1.5F, 0}));
        EXPECT_TRUE(isNear(hit.normal, {0.6F, 0.8F, 0}));
        must(ramp.destroy());
    }
}

TEST_F(PhysicsShapes, TheirIndicesFollowThoseOfTheBodyInContactsAndRays) {
    floor();
    const Actor table =
        shaped("table", {0, 0.5F, 0},
               {.capsules = {{.height = 1, .offset = {2, 0, 0}}, {.height = 3, .trigger = true}},
                .polygons = {{}, {.points = {{0, -2}, {1, 0}, {-1, 0}}, .groups = 2, .mask = 2}}});
    table.get<Body>()->colliders = {{.offset = {-2, 0, 0}}};
    frames(60);
    trace();
    frames();
    EXPECT_EQ(trace("floor: "),
              (Trace{"floor: collision stay table", "floor: collision stay table 0/1",
                     "floor: trigger stay table 0/2", "floor: collision stay table 0/3"}));
    EXPECT_EQ(physics::castRay(engine(), {0, 5, 0}, {}).collider, 3U);
}

TEST_F(PhysicsShapes, ATriggerHasItsTrueOutlineAndNotThatOfItsBounds) {
    must(body("wedge", {}, {})
             .add(Shapes{.polygons = {{.points = {{0, 0}, {8, 0}, {0, 8}}, .trigger = true}}}));
    const Actor pebble = make("pebble", Transform{{4.6F, 4.6F, 0}}, Body{},
                              Shapes{.capsules = {{.width = 0.5F, .height = 1}}});
    EXPECT_EQ(edges(), Trace{});
    pebble.get<Transform>()->position = {4.2F, 4.2F, 0};
    EXPECT_EQ(edges(), Trace{"wedge: trigger enter pebble"});
}

TEST_F(PhysicsShapes, NoSpeedTakesThemThroughAThinWallOrPastATrigger) {
    switchGravityOff();
    fixedShapes({20, 0, 0}, {.capsules = {{.width = 0.05F, .height = 40}}});
    must(body("gate", {10, 0, 0}, {})
             .add(Shapes{.polygons = {{.points = {{0, -9}, {0.1F, 0}, {0, 9}}, .trigger = true}}}));
    const std::array shots{shaped("pill", {0, 3, 0}, {.capsules = {{}}}),
                           shaped("dart", {0, -3, 0}, {.polygons = {{}}}), ball({})};
    for (const Actor shot : shots) {
        shot.get<Body>()->velocity.x = 3000;
        shot.get<Body>()->keepsAngle = true;
    }
    frames(5);
    EXPECT_EQ(trace("gate: trigger enter").size(), 3U);
    for (const Actor shot : shots) {
        EXPECT_NEAR(placeOf(shot).x, 19.475, 0.03) << shot.name();
    }
}

TEST_F(PhysicsShapes, MassIsSpreadOverTheirArea) {
    switchGravityOff();
    const Actor wedge = shaped("wedge", {}, {.polygons = {{.points = {{0, 0}, {3, 0}, {0, 3}}}}});
    const Actor pill = shaped("pill", {9, 0, 0}, {.capsules = {{.width = 2, .height = 4}}});
    physics::applyImpulseAt(wedge, {1, 0, 0}, {0, 1, 0});
    EXPECT_NEAR(spinOf(wedge), 0, 1e-4) << "the centre of a triangle is at a third of its height";
    physics::applyAngularImpulse(wedge, core::radiansPerDegree);
    physics::applyAngularImpulse(pill, core::radiansPerDegree);
    EXPECT_NEAR(spinOf(wedge), 1, 1e-4);
    EXPECT_NEAR(spinOf(pill), 1 / 1.4066, 1e-3);
}

TEST_F(PhysicsShapes, ASleeperFollowsEachKindOfChangeToTheShapesBelowIt) {
    floor();
    const Actor stand = fixedShapes({0, 1, 0}, {});
    const Actor load = crate({});
    const std::vector<std::function<void()>> changes{
        [&] { stand.get<Shapes>()->capsules[0].offset.x = 7; },
        [&] { must(stand.fields().write("physics.Shapes", "capsules[0].trigger", true)); },
        [&] { must(stand.setEnabled<Shapes>(false)); }, [&] { must(stand.remove<Shapes>()); }};
    for (const auto& change : changes) {
        must(stand.set(Shapes{.capsules = {{.width = 4, .height = 1}}}));
        must(stand.setEnabled<Shapes>(true));
        must(load.set(Transform{{0, 2.1F, 0}}));
        frames(60);
        EXPECT_NEAR(placeOf(load).y, 2, 0.02);
        EXPECT_TRUE(isAllAtRest());
        change();
        frames(60);
        EXPECT_NEAR(placeOf(load).y, 0.5, 0.02);
    }
}

// Physics looks for such components only once it has noticed one.
TEST_F(PhysicsShapes, TheFirstOfAWorldAreNoticedHoweverTheyComeToRun) {
    const Actor post = make("post", Transform{}, Body{});
    const auto isHit = [&] {
        frames(2);
        return static_cast<bool>(physics::castRay(engine(), {0, 5, 0}, {}).actor);
    };
    EXPECT_FALSE(isHit());
    must(post.setActive(false));
    must(post.add(Shapes{.capsules = {{}}}));
    must(post.setEnabled<Shapes>(false));
    EXPECT_FALSE(isHit());
    must(post.setActive(true));
    EXPECT_FALSE(isHit());
    must(post.setEnabled<Shapes>(true));
    EXPECT_TRUE(isHit());

    must(world().keepHistory());
    frames();
    must(post.remove<Shapes>());
    reload("physics");
    EXPECT_FALSE(isHit());
    must(world().rollBack(3));
    EXPECT_TRUE(isHit());
}

TEST_F(PhysicsShapes, TheyAreCarriedAsPartsOfAParent) {
    const Actor cart = body("cart", {}, {.motion = Motion::kinematic, .colliders = {Part{}}});
    const Actor lance = make("lance", Transform{{1, 0, 0}}, core::Parent{cart}, Body{},
                             Shapes{.capsules = {{.width = 3, .height = 0.2F}}});
    zone({6, 0, 0});
    cart.get<Body>()->velocity.x = 3;
    EXPECT_EQ(edges(60), Trace{"zone: trigger enter lance"});
    EXPECT_EQ(physics::castRay(engine(), {5, 2, 0}, {5, -2, 0}).actor, ActorRef(lance));
}

TEST_F(PhysicsShapes, APileOfThemHasItsLimit) {
    for (int count = 0; count < 260; ++count) {
        const Shapes capsule{.capsules = {{.height = 1.2F, .trigger = true}}};
        const Shapes polygon{.polygons = {{.trigger = true}}};
        make("", Transform{}, Body{}, count % 2 == 0 ? capsule : polygon);
    }
    for (int count = 0; count < 2; ++count) {
        make("", Transform{}, Body{}, Shapes{.capsules = {{.width = 0.2F, .height = 0.3F}}});
    }
    frames();
    EXPECT_EQ(trace("too many trigger contacts").size(), 5U);
}

TEST_F(PhysicsShapes, NamesTheActorAndTheFieldOfABadOne) {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"[[0,0],[1,0]]", "points is a list of 2, but must have 3 to 8"},
        {"[[0,0],[1,0],[2,1],[3,3],[3,4],[2,6],[1,7],[0,7],[-1,3]]", "points is a list of 9"},
        {"[[0,0],[2,0],[2,2],[1,1],[0,2]]", "points[3] is a concave corner"},
        {"[[0,2],[1,1],[2,2],[2,0],[0,0]]", "points[1] is a concave corner"},
        {"[[0,0],[2,0],[1,0],[1,1]]", "points[1] is a concave corner"},
        {"[[0,0],[1,1],[1,0],[0,1]]", "points is an outline that crosses itself"},
        {"[[0,3],[2,-3],[-3,1],[3,1],[-2,-3]]", "points is an outline that crosses itself"},
        {"[[0,0],[1,1],[2,2]]", "points is an outline thinner than 0.01"},
        {"[[0,0],[1,0],[1,1],[0,0]]", "points[3] is within 0.01 of points[0]"},
        {R"([[0,0],[1,"NaN"],[1,1]])", "points[1][1] is nan"}};
    for (const auto& [points, problem] : mistakes) {
        EXPECT_TRUE(contains(refusalOf(R"({"polygons": [{}, {"points": )" + points + "}]}"),
                             "odd: physics.Shapes: polygons[1]." + problem));
    }
    EXPECT_TRUE(contains(refusalOf(R"({"capsules": [{"width": -1}]})"),
                         "odd: physics.Shapes: capsules[0].width is -1"));
    EXPECT_TRUE(contains(refusalOf(R"({"polygons": [{"bounce": 2}]})"), "polygons[0].bounce is 2"));
}

TEST_F(PhysicsShapes, ABadPlainWriteOrScaleLeavesTheBodyOutUntilItIsMended) {
    const Actor lost = shaped("lost", {}, {.capsules = {{}}});
    const Actor flat = shaped("flat", {5, 0, 0}, {.polygons = {{}}});
    lost.get<Shapes>()->capsules[0].angle = std::numeric_limits<float>::infinity();
    flat.get<Transform>()->scale.y = 0.001F;
    frames(5);
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_TRUE(contains(lines[0], "lost: physics.Shapes: capsules[0].angle is inf"));
    EXPECT_TRUE(contains(lines[1], "flat: core.Transform: with its scale, the body's polygons[0]"));
    EXPECT_EQ(placeOf(lost).y + placeOf(flat).y, 0);
    lost.get<Shapes>()->capsules[0].angle = 0;
    frames();
    EXPECT_LT(placeOf(lost).y, 0);
}

TEST_F(PhysicsShapes, AHeapOfThemIsExactAndComesToRest) {
    make("bin", Transform{},
         Body{.colliders = {{.width = 6, .offset = {0, -0.5F, 0}},
                            {.height = 40, .offset = {-2.5F, 20, 0}},
                            {.height = 40, .offset = {2.5F, 20, 0}}}});
    for (int i = 0; i < 12; ++i) {
        const auto index = static_cast<float>(i);
        const Shapes capsule{.capsules = {{.width = 0.5F, .height = 1.3F}}};
        const Shapes polygon{.polygons = {{}}};
        make("", Transform{{math::sin(index), 1 + 0.7F * index, 0}, {0, 0, 37 * index}},
             Body{.motion = Motion::dynamic, .velocity = {0, -4, 0}, .spinDrag = 0.5F},
             i % 2 == 0 ? capsule : polygon);
    }
    EXPECT_TRUE(isExactFor(50));
    frames(600);
    EXPECT_TRUE(isAllAtRest());
}

TEST_F(PhysicsShapes, NoMixOfExtremeShapesJointsAndForcesFails) {
    std::mt19937 random(11);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same run each time
    const auto any = [&](std::initializer_list<float> values) {
        return values.begin()[random() % values.size()];
    };
    const auto size = [&] { return any({0.02F, 0.021F, 1, 30, 1e4F}); };
    const auto place = [&] { return any({0, 0, 0.3F, -1, 99, 1e4F, -1e4F}); };
    const auto pace = [&] { return any({0, 0, 3, -1e6F, 1e6F}); };
    for (int round = 0; round < (isShortRun ? 20 : 100); ++round) {
        std::vector<Actor> made{Actor()};
        for (int count = 0; count < 5; ++count) {
            const Actor actor = make(
                "", Transform{{place(), place(), 0}, {0, 0, pace()}},
                Body{.motion = random() % 4 == 0 ? Motion::kinematic : Motion::dynamic,
                     .velocity = {pace(), pace(), 0},
                     .spin = pace(),
                     .mass = any({0.001F, 1, 1e6F}),
                     .fast = random() % 2 == 0},
                Shapes{.capsules = {{size(), size(), {place(), place(), 0}, any({0, 45, 1e30F})}},
                       .polygons = {{.points = {{0, 0}, {size(), 0}, {0, -size()}},
                                     .trigger = random() % 5 == 0}}},
                physics::ConstantForce{{any({0, 0, 1e12F}), 0, 0}, any({0, 0, -1e12F})},
                physics::Joints{.hinges = {{.other = made[random() % made.size()],
                                            .anchor = {place(), pace(), 0},
                                            .minAngle = any({-180, 0, 180}),
                                            .motorSpeed = pace(),
                                            .maxMotorTorque = any({0, 1e12F})}},
                                .distances = {{.other = made[random() % made.size()],
                                               .length = any({0, 1, 1e6F}),
                                               .frequency = any({0, 1e-30F, 1000}),
                                               .damping = any({0, 1000})}}});
            must(actor.setEnabled<physics::Joints>(random() % 2 == 0));
            made.push_back(actor);
        }
        for (int frame = 0; frame < 6; ++frame) {
            ASSERT_EQ(outcome(world().step(1.0 / 60)), "ok") << "round " << round << hostLog();
            const physics::ShapeHit hit =
                physics::castShape(engine(), physics::Outline::capsule(size(), size(), pace()),
                                   {pace(), place(), 0}, {place(), pace(), 0});
            ASSERT_TRUE(core::isFinite(hit.point + hit.normal + hit.centre)) << "round " << round;
        }
        std::for_each(made.begin() + 1, made.end(), [&](Actor each) {
            EXPECT_TRUE(core::isFinite(placeOf(each) + speedOf(each))) << "round " << round;
            must(each.destroy());
        });
    }
}

}  // namespace
}  // namespace graft::test
