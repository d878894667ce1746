#include "plugins/physics_stage.hpp"

#include <graft/host/survey.hpp>

#include <algorithm>
#include <limits>
#include <random>

namespace graft::test {
namespace {

TEST_F(Physics, ABallLandsRestsAndLeavesAndBothHearOfItBeforeLateUpdate) {
    const Actor ground = floor();
    const Actor dropped = ball({3, 2, 7});
    must(dropped.fields().add("w.Late"));
    const std::string stay = "floor: collision stay ball; ball: collision stay floor; ";
    EXPECT_EQ(story(300),
              (Trace{"ball: lateUpdate",
                     "floor: collision enter ball up; ball: collision enter floor down; "
                     "ball: lateUpdate",
                     stay + "ball: lateUpdate"}));
    EXPECT_TRUE(isNear(placeOf(dropped), {3, 0.5F, 7}, 0.02F));
    EXPECT_NEAR(ground.fields().read("w.Ears", "point.x").number(), 3, 0.01);

    dropped.get<Body>()->velocity.y = 8;
    EXPECT_EQ(story(30),
              (Trace{"floor: collision exit ball; ball: collision exit floor; ball: lateUpdate",
                     "ball: lateUpdate"}));
}

TEST_F(Physics, AWalkThroughATriggerIsHeardByBothBeforeLateUpdateAndStopsNothing) {
    engine().resource<physics::Settings>()->gravity = {};
    zone({});
    const Actor walker = ball({-3, 0, 0}, "walker");
    must(walker.fields().add("w.Late"));
    walker.get<Body>()->velocity.x = 3;
    const auto heard = [](const std::string& phase) {
        return "zone: trigger " + phase + " walker; walker: trigger " + phase +
               " zone; walker: lateUpdate";
    };
    EXPECT_EQ(story(120), (Trace{"walker: lateUpdate", heard("enter"), heard("stay"), heard("exit"),
                                 "walker: lateUpdate"}));
    EXPECT_TRUE(isNear(placeOf(walker), {3, 0, 0}, 1e-3F));
}

TEST_F(Physics, ATriggerAlsoMeetsWhatOnlyItsTransformMoves) {
    zone({});
    const Actor crate = body("crate", {5, 0, 0}, {.colliders = {Part{}}});
    EXPECT_EQ(edges(), Trace{});
    crate.get<Transform>()->position.x = 1;
    EXPECT_EQ(edges(), (Trace{"zone: trigger enter crate", "crate: trigger enter zone"}));
    crate.get<Transform>()->position.x = 2;
    EXPECT_EQ(edges(), (Trace{"zone: trigger exit crate", "crate: trigger exit zone"}));
}

TEST_F(Physics, EachOfAnActorsCollidersHasItsOwnContactsAndGroups) {
    floor();
    body("table", {0, 0.5F, 0},
         {.motion = Motion::dynamic,
          .colliders = {{.offset = {-2, 0, 0}},
                        {.offset = {2, 0, 0}},
                        {.height = 3, .trigger = true},
                        {.height = 3, .groups = 2, .mask = 2}}});
    frames(30);
    EXPECT_EQ(trace("table: collision enter"), (Trace{"table: collision enter floor down",
                                                      "table: collision enter floor 1/0 down"}));
    frames();
    EXPECT_EQ(trace("floor: "),
              (Trace{"floor: collision stay table", "floor: collision stay table 0/1",
                     "floor: trigger stay table 0/2"}));
}

TEST_F(Physics, ABounceThatIsOverWithinAStepIsHeard) {
    floor();
    const Actor rubber = body("ball", {0, 3, 0},
                              {.motion = Motion::dynamic,
                               .colliders = {{.form = physics::Form::circle, .bounce = 1}},
                               .velocity = {0, -50, 0}});
    EXPECT_EQ(edges(10),
              (Trace{"floor: collision enter ball up", "ball: collision enter floor down",
                     "floor: collision exit ball", "ball: collision exit floor"}));
    EXPECT_GT(rubber.get<Body>()->velocity.y, 40);
}

TEST_F(Physics, CorrectionsAddUpToHowFarABodyWasPushedOut) {
    engine().resource<physics::Settings>()->gravity = {};
    const Actor ground = floor();
    const Actor sunk = ball({0, 0.2F, 0});
    frames(60);
    EXPECT_NEAR(placeOf(sunk).y, 0.5, 0.02);
    EXPECT_NEAR(sunk.fields().read("w.Ears", "pushed.y").number(), placeOf(sunk).y - 0.2, 0.002);
    EXPECT_EQ(ground.fields().read("w.Ears", "pushed.y").number(), 0);
}

TEST_F(Physics, AReloadOrARestoreBeginsAndEndsNoContact) {
    floor();
    zone({});
    const Actor resting = ball({0, 0.6F, 0});
    ball({0, 1.7F, 0}, "upper");
    frames(200);
    trace();
    for (int round = 0; round < 10; ++round) {
        reload("physics");
        EXPECT_EQ(edges(round), Trace{});
        restore(round % 2 == 0 ? host::SaveFormat::json : host::SaveFormat::snapshot);
        EXPECT_EQ(edges(round), Trace{});
    }
    frames();
    EXPECT_EQ(trace("ball: ").size(), 3U);
    EXPECT_TRUE(isNear(placeOf(resting), {0, 0.5F, 0}, 0.03F));
}

TEST_F(Physics, WhatHasPartedWhileThePluginWasAwayExitsOnce) {
    const Actor dropped = ball({0, 0.5F, 0});
    floor();
    edges();
    dropped.get<Transform>()->position.y = 9;
    reload("physics");
    EXPECT_EQ(edges(), (Trace{"ball: collision exit floor", "floor: collision exit ball"}));
}

TEST_F(Physics, ABodyKeepsItsFlightAcrossAReload) {
    const Actor thrown = ball({});
    thrown.get<Body>()->velocity.x = 2;
    frames(30);
    reload("physics");
    frames(30);
    EXPECT_TRUE(isNear(thrown.get<Body>()->velocity, {2, -9.81F, 0}, 1e-3F));
    EXPECT_NEAR(placeOf(thrown).x, 2, 1e-3);
}

TEST_F(Physics, LeavesOutABodyThatIsInactiveWithheldSwitchedOffOrDestroyed) {
    const Actor ground =
        engine().spawn({.name = "floor", .layer = "stage"}, Transform{{0, -0.5F, 0}},
                       Body{.colliders = {{.width = 20}}});
    const Actor resting = ball({});
    const std::vector<std::function<Result(bool)>> switches{
        [&](bool on) { return ground.setActive(on); },
        [&](bool on) { return engine().setPresented("stage", on); },
        [&](bool on) { return ground.setEnabled<Body>(on); },
        [&](bool) { return ground.destroy(); }};
    for (const auto& turn : switches) {
        must(resting.set(Transform{{0, 0.5F, 0}}));
        resting.get<Body>()->velocity = {};
        EXPECT_EQ(edges(120), Trace{"ball: collision enter floor down"});
        must(turn(false));
        const std::string other = ground.alive() ? "floor" : "nobody";
        EXPECT_EQ(edges(60), Trace{"ball: collision exit " + other});
        EXPECT_LT(placeOf(resting).y, -3);
        EXPECT_EQ(static_cast<bool>(turn(true)), ground.alive());
    }
    must(resting.setActive(false));
    const Vec3 held = placeOf(resting);
    frames(5);
    EXPECT_EQ(placeOf(resting), held);
}

TEST_F(Physics, ForgetsABodyThatIsRemovedFromItsActor) {
    const Actor ground = make("floor", Transform{{0, -0.5F, 0}}, Body{.colliders = {Part{}}});
    const Actor resting = ball({0, 0.5F, 0});
    EXPECT_EQ(edges(120), Trace{"ball: collision enter floor down"});
    must(ground.remove<Body>());
    EXPECT_EQ(edges(60), Trace{"ball: collision exit floor"});
    EXPECT_LT(placeOf(resting).y, -3);
}

TEST_F(Physics, AChildFallsInTheWorldAndAColliderFollowsItsScale) {
    make("floor", Transform{.position = {0, -2, 0}, .scale = {40, 4, 1}},
         Body{.colliders = {Part{}}});
    const Actor frame = make("frame", Transform{{10, 0, 0}, {0, 0, 90}});
    const Actor inside = ball({3, 0, 0});
    must(inside.add(core::Parent{frame}));
    frames(120);
    EXPECT_TRUE(isNear(inside.get<core::Parent>()->world.position, {10, 0.5F, 0}, 0.02F));
    EXPECT_TRUE(isNear(placeOf(inside), {0.5F, 0, 0}, 0.02F));
}

TEST_F(Physics, AChildIsCarriedByItsParentAndMovesOnTopOfThat) {
    const Actor cart =
        make("cart", Transform{}, Body{.motion = Motion::kinematic, .velocity = {1, 0, 0}});
    const Actor blade = body(
        "blade", {},
        {.motion = Motion::kinematic, .colliders = {Part{}}, .velocity = {0, 2, 0}, .spin = 90});
    must(blade.add(core::Parent{cart}));
    frames(60);
    EXPECT_TRUE(isNear(placeOf(blade), {0, 2, 0}, 0.01F));
    EXPECT_TRUE(isNear(blade.get<core::Parent>()->world.position, {1, 2, 0}, 0.01F));
    EXPECT_NEAR(blade.get<Transform>()->rotation.z, 90, 0.1);
    EXPECT_EQ(physics::castRay(engine(), {1, 9, 0}, {1, 0, 0}).actor, ActorRef(blade));
}

TEST_F(Physics, AChildThatIsNotDynamicDoesNotMeetTheBodyThatCarriesIt) {
    floor();
    const Actor wearer = ball({0, 0.5F, 0});
    must(body("hat", {0.1F, 0.6F, 0}, {.colliders = {Part{}}}).add(core::Parent{wearer}));
    frames(120);
    EXPECT_EQ(trace("hat"), Trace{});
    EXPECT_TRUE(isNear(placeOf(wearer), {0, 0.5F, 0}, 0.02F));
}

TEST_F(Physics, ARayGivesTheFirstColliderThatItsFilterAdmits) {
    const Actor ground = floor();
    const Actor gate = zone({0, 6, 0});
    const Actor above = ball({0, 3, 0});
    const auto down = [&](const physics::RayFilter& filter) {
        return physics::castRay(engine(), {0, 10, 0}, {0, -10, 0}, filter);
    };
    const physics::RayHit hit = down({});
    EXPECT_EQ(hit.actor, ActorRef(above));
    EXPECT_TRUE(isNear(hit.point, {0, 3.5F, 0}));
    EXPECT_TRUE(isNear(hit.normal, {0, 1, 0}));
    EXPECT_NEAR(hit.distance, 6.5, 1e-4);
    EXPECT_EQ(down({.except = above}).actor, ActorRef(ground));
    EXPECT_EQ(down({.hitsTriggers = true}).actor, ActorRef(gate));
    EXPECT_FALSE(down({.mask = 2}).actor);

    must(above.set(Transform{{5, 3, 0}}));
    reload("physics");
    EXPECT_EQ(down({}).actor, ActorRef(ground));
    must(ground.setActive(false));
    EXPECT_FALSE(down({}).actor);
    EXPECT_FALSE(physics::castRay(engine(), {}, {}).actor);
}

TEST_F(Physics, NamesTheActorAndTheFieldOfABadValue) {
    EXPECT_TRUE(contains(tryScene(R"({"name": "dot", "components": {"core.Transform": {},
                                      "physics.Body": {"colliders": [{}, {"width": 0}]}}})"),
                         "dot: physics.Body: colliders[1].width is 0, but must be from 0.01 to"));
    ball({}, "lost").get<Transform>()->position.x = std::numeric_limits<float>::quiet_NaN();
    ball({}, "flat").get<Transform>()->scale = {};
    ball({}, "light").get<Body>()->mass = 0;
    const Actor sound = ball({});
    frames(5);
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_TRUE(contains(lines[0], "lost: core.Transform: position.x is nan"));
    EXPECT_TRUE(contains(
        lines[1], "flat: core.Transform: with its scale, the body's colliders[0].radius is 0"));
    EXPECT_TRUE(contains(lines[2], "light: physics.Body: mass is 0"));
    EXPECT_LT(placeOf(sound).y, 0);
}

TEST_F(Physics, NoMixOfExtremeValuesFails) {
    std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same run each time
    const auto any = [&](std::initializer_list<float> values) {
        return values.begin()[random() % values.size()];
    };
    const auto size = [&] { return any({0.01F, 0.01F, 1, 30, 1e4F}); };
    const auto place = [&] { return any({0, 0, 0.3F, -1, 99, 1e4F, -1e4F}); };
    const auto pace = [&] { return any({0, 0, 3, -1e6F, 1e6F}); };
    for (int round = 0; round < 300; ++round) {
        const Vec3 origin{any({0, 0, 9e4F}), 0, 0};
        std::vector<Actor> made;
        for (int count = 0; count < 6; ++count) {
            Body value{.motion = static_cast<Motion>(std::min(random() % 4, std::uint_fast32_t{2})),
                       .velocity = {pace(), pace(), 0},
                       .spin = pace(),
                       .mass = any({0.001F, 1, 1e6F}),
                       .gravityScale = any({0, 1, 1000}),
                       .drag = any({0, 1e6F}),
                       .fast = random() % 2 == 0};
            value.colliders.resize(random() % 4);
            for (Part& part : value.colliders) {
                part = {.form = static_cast<physics::Form>(random() % 2),
                        .width = size(),
                        .height = size(),
                        .radius = size(),
                        .offset = {place(), place(), 0},
                        .angle = any({0, 45, 1e30F}),
                        .trigger = random() % 5 == 0,
                        .friction = any({0, 100}),
                        .bounce = any({0, 1})};
            }
            made.push_back(
                make("", Transform{origin + Vec3{place(), place(), 0}, {0, 0, pace()}}, value));
        }
        for (int frame = 0; frame < 10; ++frame) {
            ASSERT_EQ(outcome(world().step(1.0 / 60)), "ok") << "round " << round << hostLog();
            physics::castRay(engine(), {pace(), place(), 0}, {place(), pace(), 0});
        }
        std::for_each(made.begin(), made.end(), [](Actor each) { must(each.destroy()); });
    }
}

TEST_F(Physics, BodiesAtRestCountAsUnchanged) {
    const Actor ground = floor();
    const Actor sleeper = ball({0, 0.6F, 0});
    body("lift", {50, 0, 0}, {.motion = Motion::kinematic, .colliders = {Part{}}});
    const auto changes = [&](std::string_view type) {
        frames(2);
        const Moment moment = engine().now();
        frames(3);
        EXPECT_TRUE(physics::castRay(engine(), {5, 9, 0}, {5, -1, 0}).actor);
        return !host::Survey(world()).changedSince(type, moment).empty();
    };
    frames(180);
    EXPECT_FALSE(changes("core.Transform"));
    EXPECT_FALSE(changes("physics.Body"));
    make("ledge", Transform{{5, 5, 0}}, core::Parent{.actor = ground}, Body{.colliders = {Part{}}});
    EXPECT_FALSE(changes("core.Transform"));
    EXPECT_FALSE(changes("physics.Body"));

    sleeper.get<Body>()->velocity.y = 5;
    EXPECT_TRUE(changes("core.Transform"));
    EXPECT_TRUE(changes("physics.Body"));
}

}  // namespace
}  // namespace graft::test
