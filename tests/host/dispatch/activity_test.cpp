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

}  // namespace
}  // namespace graft::test
