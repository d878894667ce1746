#include "support/stage.hpp"

namespace graft::test {
namespace {

using Exceptions = TracerStage;

TEST_F(Exceptions, SuspendTheirPluginAndTheRestGoesOn) {
    load({"ticks"});
    const GraftActor bystander = spawn("ticks.Plain");
    const GraftActor p = spawn("t.Pair", "p");
    set(p, "t.A", "throwIn", R"("onMessage")");
    must(ping(p, 1));
    trace();

    EXPECT_EQ(outcome(world().step(1)),
              "exception: tracer threw in onMessage of t.A on actor p: boom");
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.onMessage 1",
                              "tracer threw in onMessage of t.A on actor p: boom. It is "
                              "suspended until its next build or resume"}));
    EXPECT_EQ(plugins(), (Trace{"ticks 1 loaded", "tracer 1 suspended"}));
    EXPECT_EQ(get(bystander, "ticks.Total", "sum"), "2");
}

TEST_F(Exceptions, AResumedPluginCatchesUpOnWhatItMissed) {
    const GraftActor x = spawn("t.Single", "x");
    set(x, "t.A", "throwIn", R"("update")");
    EXPECT_EQ(outcome(world().step(1)), "exception: tracer threw in update of t.A: boom");
    must(world().setActive(x, false));
    must(world().spawn({.archetype = "t.Single", .name = "y", .active = false}));
    trace();

    must(runtime().resume("tracer"));
    step();
    EXPECT_EQ(trace(), (Trace{"onLoad v1", "x: A.onReloaded", "y: A.awake", "y: added A",
                              "y: A.start", "x: A.onDisable", "x: A.onDeactivate"}));
}

TEST_F(Exceptions, TheNextBuildWakesASuspendedPlugin) {
    const GraftActor x = spawn("t.Single", "x");
    set(x, "t.A", "throwIn", R"("update")");
    EXPECT_FALSE(world().step(1));
    set(x, "t.A", "throwIn", R"("")");
    trace();

    must(rebuild({"tracer_v2"}));
    step();
    EXPECT_EQ(trace(), (Trace{"onLoad v2", "x: A.onReloaded", "x: A.update"}));
}

}  // namespace
}  // namespace graft::test
