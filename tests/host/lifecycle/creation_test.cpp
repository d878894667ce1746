#include "support/stage.hpp"

namespace graft::test {
namespace {

using Creation = TracerStage;

TEST_F(Creation, RunsEachStepForAllComponentsBeforeSpawnReturns) {
    spawn("t.Pair", "p");
    EXPECT_EQ(trace(), (Trace{"p: A.awake", "p: B.awake", "p: added A", "p: created", "p: A.start",
                              "p: B.start", "p: A.onActivate", "p: B.onActivate", "p: A.onEnable",
                              "p: B.onEnable"}));
}

TEST_F(Creation, FinishesEachStepForAWholeSceneBeforeTheNext) {
    scene(R"({"name": "x", "archetype": "t.Single"}, {"name": "y", "components": {"t.C": {}}})");
    EXPECT_EQ(trace(), (Trace{"x: A.awake", "y: C.awake", "x: added A", "y: added C", "x: created",
                              "y: created", "x: A.start", "y: C.start", "x: A.onActivate",
                              "y: C.onActivate", "x: A.onEnable", "y: C.onEnable"}));
}

TEST_F(Creation, StartsAnInactiveActorButDoesNotRunIt) {
    must(world().spawn({.archetype = "t.Single", .name = "x", .active = false}));
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.awake", "x: added A", "x: created", "x: A.start"}));
}

TEST_F(Creation, InACallbackGoesAsFarAsCreatedAndStartsAtTheNextFlush) {
    given("t.Single", "parent");
    during("parent: A.update", [&] {
        EXPECT_EQ(get(spawn("t.Single", "child"), "t.A", "number"), "0");
        EXPECT_EQ(trace(), (Trace{"parent: A.update", "child: A.awake", "child: added A",
                                  "child: created"}));
    });
    step();
    EXPECT_EQ(trace(), (Trace{"child: A.start", "child: A.onActivate", "child: A.onEnable"}));
    step();
    EXPECT_EQ(trace(), (Trace{"parent: A.update", "child: A.update"}));
}

TEST_F(Creation, AFailedAwakeUndoesThatActorAloneAndNoObserverHears) {
    const host::Status status = world().loadSceneText(R"({"actors": [
        {"name": "bad", "archetype": "t.Pair", "components": {"t.B": {"refuseIn": "awake"}}},
        {"name": "good", "archetype": "t.Single", "active": false}]})",
                                                      "scene");
    EXPECT_EQ(outcome(status), "awake_failed: scene: awake of t.B failed on actor bad");
    EXPECT_EQ(trace(), (Trace{"bad: A.awake", "bad: B.awake", "bad: A.onDestroy", "good: A.awake",
                              "good: added A", "good: created", "good: A.start"}));
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(Creation, StopsWhenAHookDestroysTheActor) {
    during("p: A.awake", [&] { must(world().destroy(named("p"))); });
    spawn("t.Pair", "p");
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.awake", "p: A.onDestroy"}));
}

TEST_F(Creation, NamesAnUnknownArchetypeAndSuggestsTheNearest) {
    EXPECT_EQ(outcome(world().spawn({"t.Piar"})),
              "unknown_archetype: there is no archetype \"t.Piar\" (did you mean t.Pair?)");
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Creation, RefusesToNestWithoutEnd) {
    std::string last;
    std::function<void()> again = [&] {
        during("x: A.awake", again);
        if (const auto nested = world().spawn({"t.Single", "x"}); !nested) {
            last = outcome(nested);
        }
    };
    again();
    EXPECT_TRUE(contains(last, "too_deep: callbacks are nested 32 deep"));
    EXPECT_EQ(world().count(), 32U);
    during("x: A.awake", [] {});
    spawn("t.Single", "x");
}

TEST_F(Creation, FindsTheOldestLivingActorOfAName) {
    const GraftActor first = spawn("t.Single", "twin");
    const GraftActor second = spawn("t.Single", "twin");
    EXPECT_EQ(named("twin"), first);
    must(world().destroy(first));
    spawn("t.Single", "twin");
    EXPECT_EQ(named("twin"), second);
}

}  // namespace
}  // namespace graft::test
