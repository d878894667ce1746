#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using Activity = TracerStage;

TEST_F(Activity, ReportsRealTransitionsOnly) {
    const GraftActor p = given("t.Pair", "p");
    must(world().setActive(p, true));
    must(world().setActive(p, false));
    must(world().setActive(p, false));
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.onDisable", "p: B.onDisable", "p: A.onDeactivate",
                              "p: B.onDeactivate"}));
    must(world().setActive(p, true));
    EXPECT_EQ(trace(),
              (Trace{"p: A.onActivate", "p: B.onActivate", "p: A.onEnable", "p: B.onEnable"}));
}

TEST_F(Activity, AComponentsOwnSwitchConcernsItAlone) {
    const GraftActor p = given("t.Pair", "p");
    must(world().setEnabled(p, "t.A", false));
    must(ping(p, 1));
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.onDisable", "p: B.onMessage 1", "p: B.update"}));

    must(world().setActive(p, false));
    must(world().setEnabled(p, "t.A", true));
    EXPECT_EQ(trace(), (Trace{"p: B.onDisable", "p: A.onDeactivate", "p: B.onDeactivate"}));
    EXPECT_EQ(outcome(world().setEnabled(p, "t.C", true)), "absent: p: the actor has no t.C");
}

TEST_F(Activity, HooksStillAlternateWhenOneFlipsTheSwitchBack) {
    const GraftActor p = given("t.Pair", "p");
    during("p: A.onDisable", [&] { must(world().setActive(p, true)); });
    must(world().setActive(p, false));
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.onDisable", "p: A.onEnable", "p: A.update", "p: B.update"}));
}

TEST_F(Activity, OnlyTheStateLeftWhenStartEndsMatters) {
    during("x: A.start", [&] {
        for (const bool active : {false, true, false}) {
            must(world().setActive(named("x"), active));
        }
    });
    spawn("t.Single", "x");
    EXPECT_EQ(trace(), (Trace{"x: A.awake", "x: added A", "x: created", "x: A.start"}));
}

TEST_F(Activity, StartWaitsForAWithheldLayerAndNeverRepeats) {
    must(world().loadSceneText(R"({"layers": {"cellar": {"presented": false}},
        "actors": [{"name": "x", "archetype": "t.Single", "layer": "cellar"}]})",
                               "scene"));
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.awake", "x: added A", "x: created"}));

    for (const bool presented : {true, false, true}) {
        must(world().setPresented("cellar", presented));
    }
    EXPECT_EQ(trace(), (Trace{"x: A.start", "x: A.onActivate", "x: A.onEnable", "x: A.onDisable",
                              "x: A.onDeactivate", "x: A.onActivate", "x: A.onEnable"}));
}

TEST_F(Activity, ALayerPresentedInACallbackStartsAtTheNextFlush) {
    must(world().setPresented("cellar", false));
    must(world().spawn({"t.Single", "x", "cellar"}));
    given("t.Single", "lever");
    during("lever: A.update", [&] {
        must(world().setPresented("cellar", true));
        EXPECT_EQ(trace(), Trace{"lever: A.update"});
    });
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.start", "x: A.onActivate", "x: A.onEnable"}));
}

TEST_F(Activity, WhenALayerIsPresentedAllAreLiveBeforeAnyHookAndEarlierFlipsAreSilent) {
    must(world().setPresented("cellar", false));
    const GraftActor x = must(world().spawn({"t.Single", "x", "cellar"}));
    const GraftActor y = must(world().spawn({"t.Single", "y", "cellar"}));
    trace();
    must(world().setActive(x, false));
    must(world().setActive(x, true));
    EXPECT_FALSE(typed(x).live());
    during("x: A.start", [&] { EXPECT_TRUE(typed(y).live()); });
    must(world().setPresented("cellar", true));
    EXPECT_EQ(trace(), (Trace{"x: A.start", "y: A.start", "x: A.onActivate", "y: A.onActivate",
                              "x: A.onEnable", "y: A.onEnable"}));
}

TEST_F(Activity, ARowThatIsFlippedBackStillGetsTheTickInProgress) {
    given("t.Preset", "x");
    const GraftActor y = given("t.Preset", "y");
    during("x: A.update", [&] { must(world().setActive(y, false)); });
    during("y: B.onDisable", [&] { must(world().setActive(y, true)); });
    step();
    EXPECT_EQ(trace(), (Trace{"x: B.update", "y: B.update", "x: A.update", "y: B.onDisable",
                              "y: B.onEnable", "y: A.update"}));
}

TEST_F(Activity, BeyondTheDepthLimitACallFailsAndChangesNothing) {
    const Actor x = typed(given("t.Single", "x"));
    Trace refusals;
    std::function<void()> deeper = [&] {
        during("x: A.onMessage 0", deeper);
        if (!x.sendNow(tracer::Ping{})) {
            const std::uint64_t hash = world().hash();
            for (const GraftStatus status :
                 {x.sendNow(tracer::Ping{}).status(), x.setActive(false).status(),
                  x.setEnabled<tracer::A>(false).status(), x.set(tracer::A{.number = 1}).status(),
                  typed().setPresented("", false).status()}) {
                refusals.emplace_back(graftStatusName(status));
            }
            EXPECT_EQ(world().hash(), hash);
        }
    };
    deeper();
    EXPECT_EQ(refusals, Trace(5, "too_deep"));
    EXPECT_EQ(trace(), Trace(32, "x: A.onMessage 0"));
    during("x: A.onMessage 0", [] {});
    must(x.sendNow(tracer::Ping{}));
}

TEST_F(Activity, ARecursionThatBranchesIsCutShortAndLogged) {
    const Actor x = typed().spawn({}, tracer::B{});
    int calls = 0;
    typed().onChanged<tracer::B>([&](Actor, const tracer::B&, const tracer::B&) {
        ++calls;
        x.set(tracer::B{});
        x.set(tracer::B{});
    });
    must(x.set(tracer::B{}));
    EXPECT_EQ(calls, 1 + 2 * 31);
    EXPECT_EQ(
        hostLog(),
        "callbacks are nested 32 deep; look for hooks or observers that trigger each other\n");
}

TEST_F(Activity, FlippingOneComponentsSwitchInAHookDoesNotHurryTheOthers) {
    during("p: A.onActivate", [&] { must(world().setEnabled(named("p"), "t.B", false)); });
    during("p: A.onDisable", [&] { must(world().setEnabled(named("p"), "t.B", true)); });
    const GraftActor p = spawn("t.Pair", "p");
    must(world().setActive(p, false));
    EXPECT_EQ(trace(".on"), (Trace{"p: A.onActivate", "p: B.onActivate", "p: A.onEnable",
                                   "p: A.onDisable", "p: A.onDeactivate", "p: B.onDeactivate"}));

    during("p: A.onActivate", [&] {
        must(world().setEnabled(p, "t.B", false));
        must(world().setEnabled(p, "t.B", true));
        EXPECT_EQ(trace(), Trace{"p: A.onActivate"});
    });
    must(world().setActive(p, true));
    EXPECT_EQ(trace(), (Trace{"p: B.onActivate", "p: A.onEnable", "p: B.onEnable"}));
}

}  // namespace
}  // namespace graft::test
