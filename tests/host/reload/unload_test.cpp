#include "fixtures/shared.hpp"
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using Unload = TracerStage;

TEST_F(Unload, ParksTheDataAndNoCodeOfThePluginRunsAfterwards) {
    const GraftActor x = given("t.Pair", "x");
    const GraftActor doomed = given("t.Pair", "doomed");
    EXPECT_TRUE(must(runtime().unload("tracer")).plugins.at(0).unmapped);
    EXPECT_EQ(trace(), Trace{"onUnload v1"});

    step();
    must(world().destroy(doomed));
    must(world().destroy(spawn("")));
    EXPECT_EQ(trace(), Trace{});
    EXPECT_EQ(plugins(), Trace{"tracer 1 unloaded"});
    EXPECT_EQ(must(world().count("t.Pair")), 1U);
    EXPECT_EQ(get(x, "t.A"), "unknown_type: t.A is parked: no loaded plugin declares it");
    EXPECT_TRUE(contains(outcome(world().spawn({"t.Pair"})), "unknown_archetype"));
}

TEST_F(Unload, AParkedComponentCountsAsAbsent) {
    auto describe = [](Plugin& plugin) {
        plugin.dependsOn("base", "1.0", Dependency::optional);
        plugin.uses<Wallet>();
    };
    load({"base_v1"});
    must(runtime().link(makePlugin("engine", "1.0", describe)));
    const Actor x = viewOf("engine").spawn("t.Single", Wallet{});
    const auto visits = [&] {
        int count = 0;
        viewOf("engine").each([&](Actor, Wallet&) { ++count; });
        return count;
    };
    EXPECT_TRUE(x.has<Wallet>());
    EXPECT_EQ(visits(), 1);

    must(runtime().unload("base"));
    EXPECT_FALSE(x.has<Wallet>());
    EXPECT_EQ(x.get<Wallet>(), nullptr);
    EXPECT_EQ(visits(), 0);
    EXPECT_EQ(must(world().components(x.handle())), std::vector<std::string_view>{"t.A"});
}

TEST_F(Unload, TheWorldCanBeSavedMeanwhileAndTheSaveHasTheData) {
    const GraftActor x = spawn("t.Single", "x");
    must(world().add(x, "t.C"));
    set(x, "t.A", "number", "3");
    set(x, "t.C", "refuseIn", R"("a text that lives on the heap")");
    must(runtime().unload("tracer"));
    const Trace saves{must(world().saveBytes(host::SaveFormat::json)),
                      must(world().saveBytes(host::SaveFormat::snapshot))};
    must(runtime().load("tracer"));
    for (const std::string& save : saves) {
        must(world().destroy(x));
        must(world().openBytes(save, "save"));
        EXPECT_EQ(get(x, "t.A", "number"), "3");
        EXPECT_EQ(get(x, "t.C", "refuseIn"), R"("a text that lives on the heap")");
    }
}

TEST_F(Unload, TheDataReturnsMigratedAtTheNextLoad) {
    const GraftActor x = spawn("t.Single", "x");
    must(world().add(x, "t.C"));
    set(x, "t.A", "", R"({"number": 3, "refuseIn": "a text that lives on the heap"})");
    set(x, "t.C", "number", "4");
    const std::uint64_t hash = world().hash();
    must(runtime().unload("tracer"));
    EXPECT_EQ(world().hash(), hash);
    trace();

    install("tracer_v2", directory());
    must(runtime().load("tracer"));
    step();
    EXPECT_EQ(trace(), (Trace{"onLoad v2", "x: A.onReloaded", "x: C.onReloaded", "x: A.update",
                              "x: C.update"}));
    EXPECT_EQ(
        get(x, "t.A"),
        R"({"extra":0.5,"number":3,"refuseIn":"a text that lives on the heap","throwIn":""})");
    EXPECT_EQ(get(x, "t.C", "number"), "4");
}

TEST_F(Unload, ComponentsCatchUpAtTheFirstFlushAfterTheyReturn) {
    must(world().setPresented("cellar", false));
    must(world().spawn({"t.Single", "unstarted", "cellar"}));
    const GraftActor sleeper = spawn("t.Single", "sleeper");
    must(runtime().unload("tracer"));
    must(world().setPresented("cellar", true));
    must(world().setActive(sleeper, false));
    must(runtime().load("tracer"));
    trace();

    step();
    EXPECT_EQ(trace(),
              (Trace{"unstarted: A.start", "sleeper: A.onDisable", "unstarted: A.onActivate",
                     "sleeper: A.onDeactivate", "unstarted: A.onEnable", "unstarted: A.update"}));
}

TEST_F(Unload, QueuedMessagesWaitForTheirType) {
    must(ping(spawn("t.Single", "x"), 8));
    must(runtime().unload("tracer"));
    step(3);
    must(runtime().load("tracer"));
    trace();
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.onMessage 8", "x: A.update"}));
}

TEST_F(Unload, QueuedAddsAndPreviewsAreListedAsParkedAndArePurged) {
    using ParkedList = std::vector<host::Parked>;
    spawn("t.Single", "x");
    must(world().preview("t.Sky", host::Value::Object{}));
    must(typed().each([](Actor x, const tracer::A&) { must(x.add(tracer::C{})); }));
    must(runtime().unload("tracer"));
    EXPECT_EQ(must(world().parked()),
              (ParkedList{{"t.A", "", 1}, {"t.C", "", 1}, {"t.Sky", "", 1}}));
    must(world().purge("t.C"));
    must(world().purge("t.Sky"));
    EXPECT_EQ(must(world().parked()), (ParkedList{{"t.A", "", 1}}));
    must(runtime().load("tracer"));
    step();
    EXPECT_TRUE(trace("C.").empty());
}

TEST_F(Unload, AQueuedAddWaitsForItsTypeThroughFramesAndSaves) {
    const GraftActor single = spawn("t.Single", "x");
    must(typed().each([](Actor x, const tracer::A&) { must(x.add(tracer::C{.number = 7})); }));
    must(runtime().unload("tracer"));
    step(2);
    must(world().openBytes(must(world().saveBytes(host::SaveFormat::json)), "save"));
    step();
    EXPECT_FALSE(contains(hostLog(), "failed"));
    must(runtime().load("tracer"));
    step();
    EXPECT_EQ(get(single, "t.C", "number"), "7");
}

TEST_F(Unload, AskedFromACallbackWaitsForTheEndOfTheFrame) {
    given("t.Pair", "p");
    during("p: A.update",
           [&] { EXPECT_EQ(runtime().unload("tracer").outcome, host::Report::Outcome::deferred); });
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.update", "p: B.update", "onUnload v1"}));
}

TEST_F(Unload, LastsUntilLoadWhateverHappensToTheFile) {
    must(runtime().unload("tracer"));
    EXPECT_EQ(rebuild({"tracer_v2"}).outcome, host::Report::Outcome::unchanged);
    EXPECT_TRUE(contains(outcome(runtime().unload("tracer")), "unknown_plugin"));
    must(runtime().load("tracer"));
    EXPECT_EQ(outcome(runtime().load("tracer")), "duplicate: tracer is loaded already; use reload");
}

TEST_F(Unload, OfAPluginThatOthersNeedIsRefusedOrCascades) {
    load({"addon_v1", "base_v1"});
    const GraftActor worker = spawn("addon.Worker", "worker");
    step(2);
    trace();
    EXPECT_EQ(outcome(runtime().unload("base")),
              "dependency: base is needed by addon; unload them first, or ask for a cascade");

    must(runtime().unload("base", host::Runtime::Cascade::yes));
    EXPECT_EQ(trace(), (Trace{"addon leaves", "base leaves"}));
    step();
    must(runtime().load("base"));
    must(runtime().load("addon"));
    step();
    EXPECT_EQ(get(worker, "base.Wallet", "coins"), "3");
}

TEST_F(Unload, OfAnOptionalDependencyLeavesTheOtherRunning) {
    load({"addon_v1", "base_v1"});
    must(runtime().unload("tracer"));
    EXPECT_EQ(plugins(), (Trace{"base 1 loaded", "addon 1 loaded", "tracer 1 unloaded"}));
}

}  // namespace
}  // namespace graft::test
