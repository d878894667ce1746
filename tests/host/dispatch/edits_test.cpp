#include "support/stage.hpp"

namespace graft::test {
namespace {

using Edits = TracerStage;

TEST_F(Edits, AnAddedComponentCatchesUpAlone) {
    const GraftActor x = given("t.Single", "x");
    must(world().add(x, "t.C"));
    EXPECT_EQ(trace(), (Trace{"x: C.awake", "x: added C", "x: C.start", "x: C.onActivate",
                              "x: C.onEnable"}));
    EXPECT_EQ(outcome(world().add(x, "t.C")), "already_present: x: the actor has t.C already");
}

TEST_F(Edits, ARemovedComponentIsAskedAndThenEndsAlone) {
    const GraftActor p = given("t.Pair", "p");
    must(world().remove(p, "t.A"));
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.onRemove", "p: removed A", "p: A.onDisable",
                              "p: A.onDeactivate", "p: A.onDestroy", "p: B.update"}));
    EXPECT_EQ(outcome(world().remove(p, "t.A")), "absent: p: the actor has no t.A");
}

TEST_F(Edits, AComponentCanRefuseItsRemoval) {
    const GraftActor x = spawn("t.Single", "x");
    set(x, "t.A", "refuseIn", R"("onRemove")");
    trace();
    EXPECT_EQ(outcome(world().remove(x, "t.A")), "vetoed: x: t.A refused to be removed");
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.onRemove", "x: A.update"}));
}

TEST_F(Edits, NoHookRunsTwiceIfARemovalDestroysTheActor) {
    const GraftActor x = given("t.Single", "x");
    during("x: A.onDisable", [&] { must(world().destroy(x)); });
    must(world().remove(x, "t.A"));
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.onRemove", "x: removed A", "x: A.onDisable",
                              "x: A.onDeactivate", "x: A.onDestroy", "x: destroyed"}));
}

TEST_F(Edits, InACallbackAreQueuedInOrderWhileReadsShowTheCommittedState) {
    const GraftActor x = spawn("t.Single", "x");
    set(x, "t.A", "number", "7");
    trace();
    during("x: A.update", [&] {
        must(world().remove(x, "t.A"));
        must(world().add(x, "t.A"));
        EXPECT_EQ(get(x, "t.A", "number"), "7");
    });
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.update", "x: A.onRemove", "x: removed A", "x: A.onDisable",
                              "x: A.onDeactivate", "x: A.onDestroy", "x: A.awake", "x: added A",
                              "x: A.start", "x: A.onActivate", "x: A.onEnable"}));
    EXPECT_EQ(get(x, "t.A", "number"), "0");
}

TEST_F(Edits, AQueuedEditIsCheckedAgainAndItsFailureIsLogged) {
    const GraftActor x = given("t.Single", "x");
    during("x: A.update", [&] {
        EXPECT_TRUE(contains(outcome(world().add(x, "t.A")), "already_present"));
        must(world().add(x, "t.C"));
        must(world().add(x, "t.C"));
    });
    step();
    EXPECT_EQ(hostLog(), "a queued add failed on actor x: the actor has t.C already\n");
}

TEST_F(Edits, AttachedComponentsHearEventsInTheOrderOfAttachment) {
    const GraftActor x = spawn("", "x");
    for (const char* component : {"t.C", "t.A", "t.B"}) {
        must(world().add(x, component));
    }
    must(world().remove(x, "t.A"));
    must(world().add(x, "t.A"));
    trace();
    set(x, "t.B", "number", "1");
    EXPECT_EQ(trace(), (Trace{"x: C.onChanged t.B number", "x: B.onChanged t.B number",
                              "x: A.onChanged t.B number"}));
}

TEST_F(Edits, AWriteNotifiesHooksAndObserversEvenIfEqualOrInactive) {
    const GraftActor p = spawn("t.Pair", "p");
    set(p, "t.A", "number", "5");
    must(world().setActive(p, false));
    trace();
    set(p, "t.A", "number", "5");
    set(p, "t.A", "", R"({"number": 6})");
    EXPECT_EQ(trace(), (Trace{"p: A.onChanged t.A number", "p: B.onChanged t.A number",
                              "p: changed A from 5 to 5", "p: A.onChanged t.A ",
                              "p: B.onChanged t.A ", "p: changed A from 5 to 6"}));
}

TEST_F(Edits, ARequiredSiblingMustComeFirstAndGoLast) {
    load({"ticks"});
    const GraftActor x = spawn("", "x");
    EXPECT_EQ(outcome(world().add(x, "ticks.Adder")),
              "missing_requirement: x: ticks.Adder requires ticks.Total, which the actor lacks");
    must(world().add(x, "ticks.Total"));
    must(world().add(x, "ticks.Adder"));
    EXPECT_EQ(outcome(world().remove(x, "ticks.Total")),
              "still_required: x: ticks.Adder requires ticks.Total; remove it first");
}

}  // namespace
}  // namespace graft::test
