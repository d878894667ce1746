#include "fixtures/tools.hpp"
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using namespace tracer;

struct Follower {
    void update(Actor, const Tick&, C& c) { ++c.number; }
};
GRAFT_TYPE(Follower, "engine.Follower");

class Scripts : public TracerStage {
protected:
    Actor x() const { return typed(x_); }

    /// Adds a slot to the actor, and forgets the trace so far.
    Slot script(const std::string& label) {
        const Slot slot = x().slots().add(Script{label});
        trace();
        return slot;
    }

private:
    GraftActor x_ = given("t.Single", "x");
};

TEST_F(Scripts, CatchUpWithTheirActorAndHaveTheirOwnDataAndAnIdThatIsNeverReused) {
    const Slot first = x().slots().add(Script{"S"});
    EXPECT_EQ(trace(), (Trace{"x: S.awake", "x: S.start", "x: S.onActivate", "x: S.onEnable"}));
    const Slot second = script("T");
    EXPECT_EQ(x().slots().get<Script>(first)->label, "S");
    EXPECT_EQ(x().slots().of(*x().slots().get<Script>(second)).id, second.id);
    EXPECT_EQ(x().slots().next(x().slots().next()).id, second.id);

    must(x().slots().remove(second));
    EXPECT_EQ(trace(), (Trace{"x: T.onDisable", "x: T.onDeactivate", "x: T.onDestroy"}));
    EXPECT_GT(script("U").id, second.id);
    EXPECT_EQ(x().slots().get<Script>(second), nullptr);
    EXPECT_EQ(x().slots().remove(second).status(), GRAFT_ERROR_UNKNOWN_SLOT);
}

TEST_F(Scripts, StartAfterAllComponentsOfTheBatch) {
    during("p: A.awake", [&] { typed().find("p").slots().add(Script{"S"}); });
    scene(R"({"name": "p", "archetype": "t.Single"}, {"name": "q", "archetype": "t.Single"})");
    EXPECT_EQ(trace("."),
              (Trace{"p: A.awake", "p: S.awake", "q: A.awake", "p: A.start", "q: A.start",
                     "p: S.start", "p: A.onActivate", "p: S.onActivate", "q: A.onActivate",
                     "p: A.onEnable", "p: S.onEnable", "q: A.onEnable"}));
}

TEST_F(Scripts, EndAfterTheObserversAndBeforeTheComponents) {
    script("S");
    must(x().destroy());
    EXPECT_EQ(trace(),
              (Trace{"x: destroyed", "x: removed A", "x: S.onDisable", "x: S.onDeactivate",
                     "x: S.onDestroy", "x: A.onDisable", "x: A.onDeactivate", "x: A.onDestroy"}));
}

TEST_F(Scripts, HearEventsAndTicksAfterDeclaredAndAttachedComponents) {
    script("S");
    must(x().add<C>());
    script("T");
    must(ping(x().handle(), 1));
    step();
    EXPECT_EQ(trace(),
              (Trace{"x: A.onMessage 1", "x: C.onMessage 1", "x: S.onMessage", "x: T.onMessage",
                     "x: A.update", "x: C.update", "x: S.update", "x: T.update"}));
}

TEST_F(Scripts, AnEventGoesToThoseThatExistedWhenItBeganAndStillDoAtTheirTurn) {
    const Slot first = script("S");
    const Slot second = script("T");
    script("U");
    during("x: S.onMessage", [&] {
        must(x().slots().remove(first));
        must(x().slots().remove(second));
        x().slots().add(Script{"V"});
    });
    must(x().sendNow(Ping{}));
    EXPECT_EQ(trace(),
              (Trace{"x: A.onMessage 0", "x: S.onMessage", "x: V.awake", "x: U.onMessage"}));
    step();
    EXPECT_EQ(trace(),
              (Trace{"x: S.onDisable", "x: S.onDeactivate", "x: S.onDestroy", "x: T.onDisable",
                     "x: T.onDeactivate", "x: T.onDestroy", "x: V.start", "x: V.onActivate",
                     "x: V.onEnable", "x: A.update", "x: U.update", "x: V.update"}));
}

TEST_F(Scripts, OfAComponentFollowItsSwitchAndGoWithItPendingOnesToo) {
    must(x().add<C>());
    x().slots().addTo<C>(Script{"S"});
    script("own");
    must(x().setEnabled<C>(false));
    EXPECT_EQ(trace(), (Trace{"x: C.onDisable", "x: S.onDisable"}));

    during("x: C.onRemove", [&] { EXPECT_TRUE(x().slots().addTo<C>(Script{"pending"})); });
    during("x: C.onDestroy", [&] { EXPECT_FALSE(x().slots().addTo<C>(Script{"late"})); });
    must(x().remove<C>());
    step();
    EXPECT_EQ(trace(),
              (Trace{"x: C.onRemove", "x: pending.awake", "x: removed C", "x: S.onDeactivate",
                     "x: S.onDestroy", "x: pending.onDestroy", "x: C.onDeactivate",
                     "x: C.onDestroy", "x: A.update", "x: own.update"}));
}

TEST_F(Scripts, AnEditShowsInItsOwnersScriptAndNoOther) {
    must(x().add<C>());
    x().slots().addTo<A>(Script{"ofA"});
    x().slots().addTo<C>(Script{"ofC"});
    const Slot own = script("own");
    must(x().set(C{}));
    EXPECT_EQ(trace(),
              (Trace{"x: A.onChanged t.C ", "x: C.onChanged t.C ", "x: ofC.onChanged t.C"}));
    must(x().slots().set(own, Script{"renamed"}));
    EXPECT_EQ(trace(), Trace{"x: renamed.onChanged t.Script"});
}

TEST_F(Scripts, HearOfScenesAndLayersOnceTheirActorsHaveStarted) {
    script("S");
    must(world().loadSceneText(R"({"layers": {"cellar": {"presented": false}},
        "actors": [{"name": "y", "archetype": "t.Single", "layer": "cellar", "active": false}]})",
                               "level"));
    trace();
    during("x: A.update", [&] { must(world().setPresented("cellar", true)); });
    for (const bool presented : {false, true, false}) {
        must(world().setPresented("attic", presented));
    }
    step(2);
    EXPECT_EQ(trace(),
              (Trace{"x: S.onReady scene level", "x: A.update", "x: S.update", "y: A.start",
                     "x: S.onReady layer cellar", "x: A.update", "x: S.update"}));
}

TEST_F(Scripts, OneWhoseAwakeFailsIsUndone) {
    EXPECT_FALSE(x().slots().add(Script{"S", true}));
    EXPECT_EQ(outcome(typed().lastFailure()), "awake_failed: awake of t.Script failed on actor x");
    EXPECT_FALSE(x().slots().addTo<C>(Script{}) || x().slots().next());
    step();
    EXPECT_EQ(trace(), (Trace{"x: S.awake", "x: A.update"}));
}

TEST_F(Scripts, AreLimitedInNumber) {
    for (int i = 0; i < 256; ++i) {
        ASSERT_TRUE(script("S"));
    }
    EXPECT_FALSE(script("S"));
    EXPECT_EQ(outcome(typed().lastFailure()), "over_limit: an actor has at most 256 script slots");
}

TEST_F(Scripts, SurviveAReloadAndCatchUpAfterAnUnload) {
    script("S");
    must(rebuild({"tracer_v2"}));
    step();
    EXPECT_EQ(trace("S."), (Trace{"x: S.onReloaded", "x: S.update"}));

    const GraftActor handle = x().handle();
    must(runtime().unload("tracer"));
    must(world().setActive(handle, false));
    step();
    must(runtime().load("tracer"));
    step();
    EXPECT_EQ(trace("S."), (Trace{"x: S.onReloaded", "x: S.onDisable", "x: S.onDeactivate"}));
}

TEST_F(Scripts, AreParkedWithTheComponentThatOwnsThem) {
    load({"tools_v1"});
    must(world().add(x().handle(), "x.Sail"));
    x().slots().addTo<tools::Sail>(Script{"S"});
    must(runtime().unload("tools"));
    must(ping(x().handle(), 1));
    trace();
    step();
    must(x().setActive(false));
    EXPECT_EQ(trace("S."), Trace{});
    must(runtime().load("tools"));
    step();
    EXPECT_EQ(trace(), (Trace{"x: S.onDisable", "x: S.onDeactivate"}));
}

TEST_F(Scripts, ValuesAreParkedWhileTheirTypeIsTheOtherKind) {
    load({"turncoat_v1"});
    must(x().destroy());
    step();
    trace();
    must(rebuild({"turncoat_v2"}));
    must(world().add(spawn("", "composed"), "u.Turncoat"));
    step();
    must(rebuild({"turncoat_v1"}));
    step();
    EXPECT_EQ(trace(), (Trace{"composed: created", "composed: update", "scripted: onReloaded",
                              "scripted: update"}));
}

TEST_F(Scripts, ARequiredSiblingMustComeFirstAndGoLast) {
    auto describe = [](Plugin& plugin) {
        plugin.dependsOn("tracer", "1.0");
        plugin.script<Follower>();
    };
    must(runtime().link(makePlugin("engine", "1.0", describe)));
    const Slots slots = actor("engine", x().handle()).slots();
    EXPECT_FALSE(slots.add(Follower{}));
    EXPECT_EQ(outcome(typed().lastFailure()),
              "missing_requirement: engine.Follower requires t.C, which the actor lacks");
    must(x().add<C>());
    const Slot follower = slots.add(Follower{});
    EXPECT_EQ(x().remove<C>().status(), GRAFT_ERROR_STILL_REQUIRED);
    step();
    EXPECT_EQ(x().get<C>()->number, 1);

    must(slots.remove(follower));
    slots.addTo<C>(Follower{});
    EXPECT_EQ(outcome(x().remove<C>()), "ok");
}

}  // namespace
}  // namespace graft::test
