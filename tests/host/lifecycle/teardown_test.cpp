#include "fixtures/backstage.hpp"
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using Teardown = TracerStage;

TEST_F(Teardown, RunsEachStepForAllComponentsBeforeDestroyReturns) {
    const GraftActor p = spawn("t.Single", "p");
    must(world().add(p, "t.C"));
    trace();
    must(world().destroy(p));
    EXPECT_EQ(trace(), (Trace{"p: destroyed", "p: removed A", "p: removed C", "p: A.onDisable",
                              "p: C.onDisable", "p: A.onDeactivate", "p: C.onDeactivate",
                              "p: A.onDestroy", "p: C.onDestroy"}));
}

TEST_F(Teardown, DoesNotRepeatWhatAnInactiveActorHasHeard) {
    const GraftActor x = spawn("t.Single", "x");
    must(world().setActive(x, false));
    trace();
    must(world().destroy(x));
    EXPECT_EQ(trace(), (Trace{"x: destroyed", "x: removed A", "x: A.onDestroy"}));
}

TEST_F(Teardown, InACallbackKillsAtOnceAndFinishesAtTheEndOfTheFrame) {
    const GraftActor p = given("t.Pair", "p");
    given("t.Single", "other");
    during("p: A.update", [&] {
        must(world().destroy(p));
        EXPECT_FALSE(world().find("p"));
        EXPECT_EQ(world().count(), 1U);
        EXPECT_EQ(get(p, "t.B", "number"), "0");
    });
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.update", "other: A.update", "p: destroyed", "p: removed A",
                              "p: A.onDisable", "p: B.onDisable", "p: A.onDeactivate",
                              "p: B.onDeactivate", "p: A.onDestroy", "p: B.onDestroy"}));
}

TEST_F(Teardown, ADyingActorCanBeReadButNotChanged) {
    const GraftActor x = given("t.Single", "x");
    during("x: A.onDestroy", [&] {
        EXPECT_EQ(get(x, "t.A", "number"), "0");
        EXPECT_TRUE(typed(x).has<tracer::A>());
        EXPECT_EQ(typed(x).name(), "x");
        EXPECT_FALSE(typed(x).alive());
        for (const host::Status& status :
             {world().set(x, "t.A", "number", 1), world().add(x, "t.C"),
              world().setActive(x, false), world().destroy(x), ping(x, 1)}) {
            EXPECT_TRUE(contains(outcome(status), "stale_handle"));
        }
    });
    must(world().destroy(x));
}

TEST_F(Teardown, AStaleHandleNeverReachesALaterOccupant) {
    const GraftActor old = spawn("t.Single");
    must(world().destroy(old));
    const GraftActor next = given("t.Single", "next");
    ASSERT_EQ(static_cast<std::uint32_t>(next), static_cast<std::uint32_t>(old));

    EXPECT_TRUE(contains(outcome(world().destroy(old)), "stale_handle"));
    EXPECT_TRUE(contains(get(old, "t.A"), "stale_handle"));
    EXPECT_TRUE(contains(outcome(world().destroy(0)), "stale_handle"));
    EXPECT_EQ(trace(), Trace{});
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(Teardown, WhatATeardownHookDestroysEndsInTheSameFrame) {
    const GraftActor x = given("t.Single", "x");
    const GraftActor y = given("t.Single", "y");
    during("x: A.update", [&] { must(world().destroy(x)); });
    during("x: A.onDestroy", [&] { must(world().destroy(y)); });
    step();
    EXPECT_EQ(trace().back(), "y: A.onDestroy");
}

TEST_F(Teardown, EndingAWorldTakesTheSamePathAndThenSeesOffThePlugins) {
    host::World& second = runtime().createWorld();
    must(second.spawn({"t.Single", "x"}));
    trace();
    during("x: A.onDestroy", [&] {
        EXPECT_TRUE(contains(outcome(second.spawn({"t.Single"})), "wrong_phase"));
        EXPECT_TRUE(contains(outcome(runtime().endWorld(second)), "wrong_phase"));
    });
    must(runtime().endWorld(second));
    EXPECT_EQ(trace(), (Trace{"x: destroyed", "x: removed A", "x: A.onDisable", "x: A.onDeactivate",
                              "x: A.onDestroy", "onUnload v1"}));
}

TEST_F(Teardown, UnloadingALayerOrASceneTakesTheSamePath) {
    must(world().loadSceneText(
        R"({"player": "t.Single", "actors": [{"name": "x", "archetype": "t.Single", "layer": "cellar"},
        {"name": "y", "archetype": "t.Single", "active": false}]})",
        "level"));
    given("t.Single", "stranger");
    must(typed().unloadLayer("cellar"));
    EXPECT_EQ(trace(), (Trace{"x: destroyed", "x: removed A", "x: A.onDisable", "x: A.onDeactivate",
                              "x: A.onDestroy"}));

    step();
    trace();
    during("y: destroyed", [&] { EXPECT_FALSE(world().find("player")); });
    must(world().unloadScene("level"));
    EXPECT_EQ(trace(), (Trace{"y: destroyed", "y: removed A", "y: A.onDestroy", "player: destroyed",
                              "player: removed A", "player: A.onDisable", "player: A.onDeactivate",
                              "player: A.onDestroy"}));
    EXPECT_EQ(world().count(), 1U);
    EXPECT_EQ(outcome(world().unloadScene("level")), "unknown_scene: no scene \"level\" is loaded");
}

TEST_F(Teardown, DestructorsRunLastAndOnceForEachValue) {
    load({"puppet_v1"});
    const GraftActor pair = spawn("p.Pair");
    const long before = backstage::state().destructions;
    Trace seen;
    backstage::state().onCall = [&](const backstage::Call& call) {
        if (call.hook == "onDestroy") {
            seen.push_back(call.component +
                           std::to_string(backstage::state().destructions - before));
        }
    };
    must(world().destroy(pair));
    backstage::state().onCall = nullptr;
    EXPECT_EQ(seen, (Trace{"A0", "B0"}));
    EXPECT_EQ(backstage::state().destructions - before, 2);
}

TEST_F(Teardown, DestructorsRunInDeclaredOrderAndThenThoseOfAttachedComponents) {
    load({"mortal"});
    const GraftActor trio = spawn("m.Trio");
    must(world().add(trio, "m.B"));
    must(world().destroy(trio));
    trace();
    step();
    EXPECT_EQ(trace(), Trace{"CADB"});
}

TEST_F(Teardown, WhatTheFlushAfterItDestroysEndsInTheSameFrameToo) {
    const GraftActor x = given("t.Single", "x");
    during("x: A.update", [&] { must(world().destroy(x)); });
    during("x: A.onDestroy", [&] { spawn("t.Single", "debris"); });
    during("debris: A.start", [&] { must(world().destroy(named("debris"))); });
    step();
    EXPECT_EQ(trace().back(), "debris: A.onDestroy");
}

}  // namespace
}  // namespace graft::test
