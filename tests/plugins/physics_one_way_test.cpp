#include "plugins/physics_stage.hpp"

namespace graft::test {
namespace {

using physics::OneWay;

class PhysicsOneWay : public Physics {
protected:
    /// It is 0.4 thick, and logs nothing.
    Actor ledge(Vec3 top, float width = 4, Motion motion = Motion::fixed) const {
        return make("ledge", Transform{top - Vec3{0, 0.2F, 0}},
                    Body{.motion = motion, .colliders = {{.width = width, .height = 0.4F}}},
                    OneWay{});
    }

    /// The same as `hero`, but a box.
    Actor robot(Vec3 feet) const {
        return body("hero", feet + Vec3{0, 1, 0},
                    {.motion = Motion::dynamic,
                     .colliders = {{.height = 2, .friction = 0}},
                     .keepsAngle = true});
    }

    /// Runs it for each of the two, which it then destroys.
    void forEachHero(Vec3 feet, const std::function<void(Actor)>& check) {
        for (const bool isBox : {false, true}) {
            SCOPED_TRACE(isBox ? "a box" : "a capsule");
            const Actor made = isBox ? robot(feet) : hero(feet);
            check(made);
            must(made.destroy());
            edges();
        }
    }

    static float feetOf(Actor actor) { return placeOf(actor).y - 1; }
};

TEST_F(PhysicsOneWay, AJumpFromBelowIsAsFreeFlightAndSilentUntilItLandsOnTop) {
    ledge({0, 3, 0});
    for (const float speed : {8.0F, 8.3F, 9.0F, 30.0F}) {
        forEachHero({}, [&](Actor jumper) {
            const Actor twin = crate({20, 1, 0});
            jumper.get<Body>()->velocity.y = speed;
            twin.get<Body>()->velocity.y = speed;
            while (speedOf(twin).y > 0) {
                ASSERT_EQ(edges(1), Trace{});
                ASSERT_EQ(placeOf(jumper).y, placeOf(twin).y);
            }
            EXPECT_EQ(edges(240), Trace{"hero: collision enter ledge down"});
            EXPECT_NEAR(feetOf(jumper), 3, 0.02);
            must(twin.destroy());
        });
    }
}

TEST_F(PhysicsOneWay, AJumpThatFallsShortIsNeitherLiftedNorCaught) {
    ledge({0, 3, 0});
    for (const float speed : {5.0F, 6.5F, 7.3F, 7.65F}) {
        forEachHero({}, [&](Actor jumper) {
            jumper.get<Body>()->velocity.y = speed;
            EXPECT_EQ(edges(120), Trace{}) << speed;
            EXPECT_NEAR(speedOf(jumper).y, speed - 2 * 9.81, 1e-3);
            EXPECT_EQ(jumper.fields().read("w.Ears", "pushed.y").number(), 0);
        });
    }
}

TEST_F(PhysicsOneWay, ItStopsAFallAtAnySpeedAndNoRiseAndNothingFromTheSide) {
    switchGravityOff();
    ledge({});
    const auto endOf = [&](Actor actor, Vec3 feet, Vec3 velocity) {
        actor.get<Transform>()->position = feet + Vec3{0, 1, 0};
        actor.get<Body>()->velocity = velocity;
        frames(30);
        return placeOf(actor) - Vec3{0, 1, 0};
    };
    forEachHero({}, [&](Actor shot) {
        for (const float speed : {20.0F, 5000.0F}) {
            EXPECT_NEAR(endOf(shot, {0, -5, 0}, {0, speed, 0}).y, speed / 2 - 5, 0.01);
            EXPECT_NEAR(endOf(shot, {-5, -1, 0}, {speed, 0, 0}).x, speed / 2 - 5, 0.01);
            EXPECT_EQ(trace(), Trace{});
            EXPECT_NEAR(endOf(shot, {0, 5, 0}, {0, -speed, 0}).y, 0, 0.02);
            endOf(shot, {0, 50, 0}, {});
            trace();
        }
    });
}

TEST_F(PhysicsOneWay, AWalkerGoesFromAFloorOverARowOfThemWithoutABump) {
    make("floor", Transform{{-2, -0.5F, 0}}, Body{.colliders = {{.width = 5}}});
    for (int tile = 1; tile < 20; ++tile) {
        ledge({static_cast<float>(tile), 0, 0}, 1);
    }
    for (const float speed : {0.7F, 4.0F, 11.0F}) {
        forEachHero({-0.5F, 0.1F, 0}, [&](Actor walker) {
            frames(20);
            walker.get<Body>()->velocity.x = speed;
            for (int frame = 0; frame < 90; ++frame) {
                frames();
                ASSERT_TRUE(isNear(speedOf(walker), {speed, 0, 0}, 1e-3F)) << frame;
            }
        });
    }
}

TEST_F(PhysicsOneWay, ItsUpSideTurnsAndMirrorsWithTheActor) {
    switchGravityOff();
    const Actor gate = ledge({0, 0.2F, 0});
    const Actor shot = ball({});
    const auto passes = [&](Vec3 from) {
        shot.get<Transform>()->position = from * 2;
        shot.get<Body>()->velocity = from * -8;
        frames(30);
        const bool isHit = static_cast<bool>(
            physics::castRay(engine(), from * 2, from * -2, {.except = shot}).actor);
        EXPECT_EQ(isHit, dot(placeOf(shot), from) > 0) << "a ray agrees with a body";
        return !isHit;
    };
    gate.get<Transform>()->rotation.z = 90;
    EXPECT_FALSE(passes({-1, 0, 0}));
    EXPECT_TRUE(passes({1, 0, 0}));
    gate.get<Transform>()->scale.y = -1;
    EXPECT_TRUE(passes({-1, 0, 0}));
    EXPECT_FALSE(passes({1, 0, 0}));
}

TEST_F(PhysicsOneWay, ALiftComesDownThroughASleeperAndTakesItAlongOnItsWayUp) {
    make("floor", Transform{{0, -0.5F, 0}}, Body{.colliders = {{.width = 20}}});
    const Actor lift = ledge({0, 3, 0}, 4, Motion::kinematic);
    for (const float speed : {4.0F, 60.0F}) {
        forEachHero({}, [&](Actor rider) {
            lift.get<Body>()->velocity = {};
            lift.get<Transform>()->position.y = 2.8F;
            edges(60);
            const int count = static_cast<int>(240 / speed);
            lift.get<Body>()->velocity.y = -speed;
            EXPECT_EQ(edges(count), Trace{});
            EXPECT_NEAR(feetOf(rider), 0, 0.02);
            lift.get<Body>()->velocity.y = speed;
            EXPECT_EQ(edges(count),
                      (Trace{"hero: collision enter ledge down", "hero: collision exit floor"}));
            EXPECT_NEAR(feetOf(rider), 3, 0.03);
        });
    }
}

TEST_F(PhysicsOneWay, ADropTakesASleeperThroughOneLedgeAndNotTheNext) {
    ledge({-1, 0, 0}, 2);
    ledge({1, 0, 0}, 2);
    ledge({0, -0.5F, 0});
    forEachHero({}, [&](Actor dropper) {
        edges(60);
        EXPECT_TRUE(isAllAtRest());
        EXPECT_TRUE(physics::dropThrough(dropper));
        EXPECT_EQ(edges(60), (Trace{"hero: collision exit ledge", "hero: collision exit ledge",
                                    "hero: collision enter ledge down"}));
        EXPECT_NEAR(feetOf(dropper), -0.5, 0.02);
        EXPECT_TRUE(isAllAtRest()) << "it sleeps while it is half-way through the upper ones";
    });
}

TEST_F(PhysicsOneWay, ADropThatSolidGroundPreventsIsForgotten) {
    make("floor", Transform{{-2, -0.5F, 0}}, Body{.colliders = {{.width = 4}}});
    const Actor shelf = ledge({2, 0, 0});
    const Actor dropper = robot({});
    frames(10);
    physics::dropThrough(dropper);
    frames(40);
    dropper.get<Body>()->velocity.x = 2;
    frames(60);
    EXPECT_TRUE(isNear(placeOf(dropper), {2, 1, 0}, 0.02F));
    EXPECT_FALSE(physics::dropThrough(shelf));
}

TEST_F(PhysicsOneWay, OnlyTheNamedGroupsAreOneWayAndASwitchMakesThemSolid) {
    const Actor level =
        make("level", Transform{}, Body{.colliders = {Part{}, {.offset = {3, 0, 0}, .groups = 2}}},
             physics::Shapes{.polygons = {{.points = {{5, 0}, {7, 0}, {7, 2}}, .groups = 2}}},
             OneWay{.groups = 2});
    const auto isHit = [&](float x, float from) {
        return static_cast<bool>(physics::castRay(engine(), {x, from, 0}, {x, -from, 0}).actor);
    };
    EXPECT_TRUE(isHit(0, -5));
    EXPECT_FALSE(isHit(3, -5) || isHit(6, -5));
    EXPECT_TRUE(isHit(3, 5) && isHit(6, 5));
    level.get<OneWay>()->slope = 30;
    EXPECT_FALSE(isHit(6, 5));
    must(level.setEnabled<OneWay>(false));
    EXPECT_TRUE(isHit(3, -5) && isHit(6, -5));
    EXPECT_TRUE(contains(outcome(level.set(OneWay{.slope = 120})), "slope is 120"));
}

TEST_F(PhysicsOneWay, ADynamicOneCatchesAFallAndBearsAHeavyStack) {
    const Actor plank = ledge({}, 4, Motion::dynamic);
    plank.get<Body>()->mass = 20;
    must(plank.add(physics::Joints{.hinges = {{.anchor = {-2, 0, 0}}, {.anchor = {2, 0, 0}}}}));
    const Actor faller = robot({0, 8, 0});
    const Actor load = crate({0, 12, 0});
    load.get<Body>()->mass = 5;
    frames(240);
    EXPECT_NEAR(feetOf(faller), 0, 0.03);
    EXPECT_NEAR(placeOf(load).y, 2.5, 0.05);
}

TEST_F(PhysicsOneWay, AKinematicBodyHearsOfItOnlyFromAbove) {
    ledge({});
    const Actor drone =
        body("drone", {0, -3, 0},
             {.motion = Motion::kinematic, .colliders = {Part{}}, .velocity = {0, 70, 0}});
    EXPECT_EQ(edges(6), Trace{});
    drone.get<Body>()->velocity.y = -70;
    EXPECT_EQ(edges(8),
              (Trace{"drone: collision enter ledge down", "drone: collision exit ledge"}));
}

TEST_F(PhysicsOneWay, PassingLandingAndDroppingAreExact) {
    floor();
    ledge({0, 1, 0});
    ledge({0, 2.2F, 0}, 4, Motion::kinematic).get<Body>()->velocity.y = -0.3F;
    hero({}).get<Body>()->velocity.y = 6.5F;
    crate({1.5F, 0.5F, 0});
    frames();
    EXPECT_TRUE(isExactFor(90, [&](int frame) {
        if (frame == 60) {
            EXPECT_GT(feetOf(engine().find("hero")), 1.8);
            physics::dropThrough(engine().find("hero"));
        }
    }));
    EXPECT_NEAR(feetOf(engine().find("hero")), 1, 0.02);
}

}  // namespace
}  // namespace graft::test
