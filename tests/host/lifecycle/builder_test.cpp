// Archetype defaults, builders, batches, start policies and clones.
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using namespace tracer;
using Building = TracerStage;
using Cloning = TracerStage;

TEST_F(Building, AnArchetypeGivesItsOrderAndItsDefaults) {
    const GraftActor x =
        must(world().spawn({.archetype = "t.Preset", .name = "x", .active = false}));
    EXPECT_EQ(trace(), (Trace{"x: B.awake", "x: A.awake", "x: added A", "x: created", "x: B.start",
                              "x: A.start"}));
    EXPECT_EQ(get(x, "t.A", "number"), "7");
}

TEST_F(Building, RunsNoHookUntilItIsCommitted) {
    Builder builder = typed().build({.name = "x"});
    builder.with(C{.number = 3}).with<A>();
    EXPECT_EQ(builder.draft().get<C>()->number, 3);
    EXPECT_FALSE(builder.draft().alive() || typed().find("x") || world().count() != 0);
    EXPECT_EQ(outcome(builder.draft().destroy()),
              "stale_handle: the actor does not exist any more");
    EXPECT_EQ(trace(), Trace{});

    const Actor x = builder.commit();
    EXPECT_EQ(x, typed().find("x"));
    EXPECT_EQ(trace(), (Trace{"x: C.awake", "x: A.awake", "x: added C", "x: added A", "x: created",
                              "x: C.start", "x: A.start", "x: C.onActivate", "x: A.onActivate",
                              "x: C.onEnable", "x: A.onEnable"}));
}

TEST_F(Building, ADraftVanishesUnheardWithItsBuilderOrItsFrame) {
    const std::uint64_t hash = world().hash();
    typed().build({"t.Pair", "dropped"}).with<C>();
    EXPECT_EQ(world().hash(), hash);

    Builder forgotten = typed().build({"t.Pair", "forgotten"});
    step();
    EXPECT_FALSE(forgotten.commit());
    EXPECT_TRUE(contains(outcome(typed().lastFailure()), "stale_handle: the draft has been"));
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(Building, RefusesAListThatLacksARequirementOrAddsAnEmbeddedComponent) {
    EXPECT_FALSE(typed().build().with<Leaf>().commit());
    EXPECT_EQ(outcome(typed().lastFailure()),
              "missing_requirement: t.Leaf requires t.C, which the actor lacks");
    EXPECT_FALSE(typed().build({"t.Single"}).with<Root>().with<C>().commit());
    EXPECT_EQ(typed().lastFailure().status(), GRAFT_ERROR_EMBEDDED);
    EXPECT_EQ(trace(), Trace{});
    EXPECT_TRUE(typed().build().with<Root>().with<Leaf>().with<C>().commit());
}

TEST_F(Building, ABatchFinishesEachStepForAllBeforeTheNext) {
    must(typed().spawnBatch(2, [&](std::size_t i) {
        return typed().build({"t.Single", i == 0 ? "x" : "y"});
    }));
    EXPECT_EQ(trace(), (Trace{"x: A.awake", "y: A.awake", "x: added A", "y: added A", "x: created",
                              "y: created", "x: A.start", "y: A.start", "x: A.onActivate",
                              "y: A.onActivate", "x: A.onEnable", "y: A.onEnable"}));
}

TEST_F(Building, ABatchWithAMistakeMakesNoActor) {
    const Result made = typed().spawnBatch(
        3, [&](std::size_t i) { return typed().build({i == 2 ? "t.Singel" : "t.Single"}); });
    EXPECT_TRUE(contains(outcome(made), "unknown_archetype"));
    EXPECT_EQ(trace(".awake"), Trace{});
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Building, AwakeSeesItsSceneEntryButAnAddedComponentDoesNot) {
    scene(R"({"name": "x", "archetype": "t.Single", "data": {"greeting": "hello"}})");
    must(world().add(named("x"), "t.C"));
    EXPECT_EQ(trace(".awake"), (Trace{"x: A.awake hello", "x: C.awake"}));
}

TEST_F(Building, ASpawnCanWaitForTheNextFrameAndItsMessagesWaitWithIt) {
    given("t.Single", "parent");
    during("parent: A.update", [&] {
        const Actor child =
            typed().spawn({.archetype = "t.Single", .name = "child", .start = Start::nextFrame});
        must(child.send(Ping{1, ""}));
        EXPECT_EQ(child.sendNow(Ping{}).status(), GRAFT_ERROR_NOT_LIVE);
    });
    step();
    EXPECT_EQ(trace(),
              (Trace{"parent: A.update", "child: A.awake", "child: added A", "child: created"}));
    step();
    EXPECT_EQ(trace(), (Trace{"child: A.start", "child: A.onActivate", "child: A.onEnable",
                              "child: A.onMessage 1", "parent: A.update", "child: A.update"}));
}

TEST_F(Building, AWholeWorldCanWaitSoThatAllStartBeforeAnyTicksEvenAcrossAReload) {
    must(typed().clock().setStartPolicy(Start::nextFrame));
    given("t.Single", "x");
    given("t.Single", "y");
    must(world().spawn(
        {.archetype = "t.Single", .name = "eager", .active = false, .start = Start::atOnce}));
    EXPECT_EQ(trace(".start"), Trace{"eager: A.start"});
    must(rebuild({"tracer_v2"}));
    trace();
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.start", "y: A.start", "x: A.onActivate", "y: A.onActivate",
                              "x: A.onEnable", "y: A.onEnable", "x: A.update", "y: A.update"}));
}

TEST_F(Building, TheScenesPlayerComesAfterTheFirstFrame) {
    must(world().loadSceneText(
        R"({"player": "t.Single", "actors": [{"name": "x", "archetype": "t.Single"}]})", "level"));
    trace();
    step(2);
    EXPECT_EQ(trace(), (Trace{"x: A.update", "player: A.awake", "player: added A",
                              "player: created", "player: A.start", "player: A.onActivate",
                              "player: A.onEnable", "x: A.update", "player: A.update"}));
    EXPECT_EQ(
        outcome(world().loadSceneText(R"({"player": "t.Singel"})", "level")),
        "unknown_archetype: level:1: player: there is no archetype \"t.Singel\" (did you mean "
        "t.Single?)");
}

TEST_F(Building, ARestoredGameGetsNoNewPlayer) {
    must(world().loadSceneText(R"({"player": "t.Single"})", "level"));
    step();
    for (const host::SaveFormat format : {host::SaveFormat::json, host::SaveFormat::snapshot}) {
        must(world().openBytes(must(world().saveBytes(format)), "save"));
        step(2);
        EXPECT_EQ(world().count(), 1U);
    }
}

TEST_F(Cloning, CopiesEveryComponentCallsOnCloneAndThenCreates) {
    const Actor x = typed().spawn({"t.Pair", "x", "attic"}, A{.number = 1}, C{.number = 2});
    must(x.remove<B>());
    must(x.setEnabled<C>(false));
    trace();
    const Actor y = typed().clone(x, {.name = "y"}, A{.number = 9});
    EXPECT_EQ(trace(),
              (Trace{"y: A.onClone 9 from 1", "y: C.onClone 2 from 2", "y: A.awake", "y: C.awake",
                     "y: added A", "y: added C", "y: created", "y: A.start", "y: C.start",
                     "y: A.onActivate", "y: C.onActivate", "y: A.onEnable"}));
    must(typed().setPresented("attic", false));
    EXPECT_FALSE(y.live());

    must(x.destroy());
    EXPECT_FALSE(typed().clone(x));
    EXPECT_EQ(typed().lastFailure().status(), GRAFT_ERROR_STALE_HANDLE);
}

TEST_F(Cloning, OneComponentOntoAnotherActorIsAnAdd) {
    const Actor x = typed().spawn({"t.Single", "x"}, C{.number = 2});
    const Actor y = typed(given("t.Single", "y"));
    during("x: C.update", [&] { EXPECT_EQ(outcome(x.cloneOnto<C>(y)), "queued"); });
    step();
    EXPECT_EQ(trace("y: "),
              (Trace{"y: A.update", "y: C.onClone 2 from 2", "y: C.awake", "y: added C",
                     "y: C.start", "y: C.onActivate", "y: C.onEnable"}));
    EXPECT_EQ(x.cloneOnto<C>(y).status(), GRAFT_ERROR_ALREADY_PRESENT);
    EXPECT_EQ(x.cloneOnto<B>(y).status(), GRAFT_ERROR_ABSENT);
}

}  // namespace
}  // namespace graft::test
