#include "fixtures/tracer.hpp"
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

TEST_F(Edits, ARemoveSaysWhetherItWasQueued) {
    const Actor p = typed(given("t.Pair", "p"));
    during("p: A.update", [&] {
        EXPECT_EQ(outcome(p.remove<tracer::B>()), "queued");
        EXPECT_TRUE(p.has<tracer::B>());
    });
    step();
    EXPECT_FALSE(p.has<tracer::B>());
    EXPECT_EQ(outcome(p.remove<tracer::A>()), "ok");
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

TEST_F(Edits, EachRefusalHasItsOwnCodeAndChangesNothing) {
    const GraftActor gone = spawn("");
    must(world().destroy(gone));
    const GraftActor x =
        typed()
            .spawn("t.Rooted", tracer::C{}, tracer::Leaf{}, tracer::B{.refuseIn = "onRemove"})
            .handle();
    const GraftActor bare = spawn("");
    const std::uint64_t hash = world().hash();
    Trace codes;
    for (const host::Status& status :
         {world().add(gone, "t.C"), world().add(x, "t.Z"), world().add(x, "t.C"),
          world().remove(x, "t.A"), world().remove(x, "t.Root"), world().add(bare, "t.Root"),
          world().add(bare, "t.Leaf"), world().remove(x, "t.C"), world().remove(x, "t.B")}) {
        codes.emplace_back(graftStatusName(status.error().code));
    }
    EXPECT_EQ(codes, (Trace{"stale_handle", "unknown_type", "already_present", "absent", "embedded",
                            "embedded", "missing_requirement", "still_required", "vetoed"}));
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(Edits, AnActorHasALimitOfAttachedComponents) {
    const auto describe = [](GraftRegistrar* registrar, void*) -> GraftStatus {
        for (int i = 0; i <= 64; ++i) {
            const std::string name = "tag" + std::to_string(i);
            GraftTypeDesc type{};
            type.structSize = sizeof(type);
            type.name = {name.data(), name.size()};
            type.size = type.alignment = 1;
            GraftComponentDesc component{};
            component.structSize = sizeof(component);
            registrar->api->addType(registrar, &type, &component.type);
            registrar->api->addComponent(registrar, &component);
        }
        return GRAFT_OK;
    };
    must(runtime().link({sizeof(GraftPlugin), GRAFT_ABI_VERSION, GRAFT_TEXT("tags"),
                         GRAFT_TEXT("1"), describe, nullptr}));
    const GraftActor x = spawn("", "x");
    for (int i = 0; i < 64; ++i) {
        must(world().add(x, "tag" + std::to_string(i)));
    }
    EXPECT_EQ(
        outcome(world().add(x, "tag64")),
        "over_limit: x: an actor has at most 64 components that its archetype does not declare");
}

TEST_F(Edits, AnAddedComponentGoesOnlyAsFarAsItsActorHas) {
    must(world().setPresented("cellar", false));
    const GraftActor x = must(world().spawn({"t.Single", "x", "cellar"}));
    trace();
    must(world().add(x, "t.C"));
    EXPECT_EQ(trace(), (Trace{"x: C.awake", "x: added C"}));
}

TEST_F(Edits, IfAnAddedComponentFlipsTheSwitchSiblingsHearAtOnceAndItOnlyOnceStarted) {
    const GraftActor x = given("t.Single", "x");
    during("x: C.awake", [&] { must(world().setActive(x, false)); });
    during("x: C.start", [&] { must(world().setActive(x, true)); });
    must(world().add(x, "t.C"));
    EXPECT_EQ(trace(), (Trace{"x: C.awake", "x: A.onDisable", "x: A.onDeactivate", "x: added C",
                              "x: C.start", "x: A.onActivate", "x: A.onEnable", "x: C.onActivate",
                              "x: C.onEnable"}));
}

TEST_F(Edits, DestroyNeverAsksOnRemove) {
    const Actor x =
        typed().spawn({.name = "x", .active = false}, tracer::B{.refuseIn = "onRemove"});
    trace();
    must(x.destroy());
    EXPECT_EQ(trace(), (Trace{"x: destroyed", "x: B.onDestroy"}));
}

TEST_F(Edits, AFlushTakesOnlyWhatWasQueuedWhenItBeganAndALaterFailureIsObservable) {
    const Actor x = typed(given("t.Single", "x"));
    typed().onRefused([](Actor actor, const Refusal& why) {
        actor.log(std::string(graftStatusName(why.status)) +
                  (why.type == typeId<tracer::C>() ? " C" : ""));
    });
    during("x: A.update", [&] {
        must(x.add<tracer::C>());
        must(x.add<tracer::C>());
        typed().spawn({.name = "y", .active = false}, tracer::B{});
    });
    during("x: C.awake", [&] { must(x.add<tracer::B>()); });
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.update", "y: B.awake", "y: created", "x: C.awake", "x: added C",
                              "x: C.start", "x: C.onActivate", "x: C.onEnable",
                              "x: already_present C", "y: B.start", "x: B.awake", "x: B.start",
                              "x: B.onActivate", "x: B.onEnable"}));
}

}  // namespace
}  // namespace graft::test
