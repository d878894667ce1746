#include "../../fixtures/shared.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using Reports = Stage;

/// As JSON, without the times.
std::string jsonOf(const host::Report& report) {
    host::Value value = toValue(report);
    value.erase("milliseconds");
    return host::toJson(value);
}

Trace stepsOf(const host::Report& report) {
    Trace names;
    for (const host::Report::Step& step : report.steps) {
        names.push_back(step.name);
    }
    return names;
}

TEST_F(Reports, HaveEveryFieldEveryArchetypeAndEveryStep) {
    load({"evolving_v1"});
    spawn("e.Knight");
    const host::Report report = must(rebuild({"evolving_v4"}));
    EXPECT_EQ(
        jsonOf(report),
        R"({"outcome":"applied","plugins":[{"name":"evolving","action":"reloaded","version":"1.0.0","generation":2,"unmapped":true,)"
        R"("hooks":{"e.Cape":["awake","start","onEnable"],"e.Shield":[],"e.Stats":[]}}],)"
        R"("types":[{"name":"e.Stats","fate":"migrated","fields":[{"path":"hp","fate":"added"},{"path":"speed","fate":"kept"},)"
        R"({"path":"luck","fate":"kept"},{"path":"hitPoints","fate":"parked"}]}],)"
        R"("archetypes":[{"name":"e.Knight","gained":["e.Cape"],"parked":["e.Shield"]}],"migratedValues":1,"refusals":[],"faults":[],"risks":[]})");
    EXPECT_EQ(stepsOf(report), (Trace{"stage", "plan", "migrate", "commit", "retire", "activate"}));
    EXPECT_TRUE(
        hostLog().starts_with("reloaded evolving 1.0.0 (generation 2); e.Stats migrated (hp added, "
                              "hitPoints parked); e.Knight gains e.Cape, parks e.Shield; "));

    must(runtime().reload());
    EXPECT_EQ(jsonOf(runtime().lastReport()), jsonOf(report));
}

TEST_F(Reports, GiveEachStepsTimeInMilliseconds) {
    load({"evolving_v1"});
    host::Report report = must(rebuild({"evolving_v3"}));
    double seconds = 0;
    for (host::Report::Step& each : report.steps) {
        each.seconds = seconds += 0.25;
    }
    EXPECT_TRUE(contains(host::toJson(toValue(report)),
                         R"("milliseconds":{"stage":250.0,"plan":500.0,"migrate":750.0,)"
                         R"("commit":1000.0,"retire":1250.0,"activate":1500.0})"));
}

TEST_F(Reports, OfARefusalSayWhoRunsOnAndForWhomTheChangeWaits) {
    load({"addon_v1", "base_v1"});
    const host::Report report = rebuild({"base_v2"});
    EXPECT_EQ(report.refusals.at(0).waitingFor, Trace{"addon"});
    EXPECT_EQ(report.refusals.at(0).runningOn, Trace{"base"});
    EXPECT_EQ(stepsOf(report), (Trace{"stage", "plan"}));
    EXPECT_EQ(hostLog(),
              "waiting: base and addon were built with different layouts of base.Wallet: only one "
              "has the field "
              "interest. The change waits for addon to be rebuilt too. The old base runs on\n");
}

TEST_F(Reports, SayThatATypeWhichTheEngineUsesCannotChange) {
    load({"base_v1"});
    auto describeEngine = [](Plugin& plugin) {
        plugin.dependsOn("base", "1.0");
        plugin.uses<Wallet>();
    };
    must(runtime().link(makePlugin("engine", "1.0", describeEngine)));
    const host::Report report = rebuild({"base_v2"});
    EXPECT_TRUE(
        contains(outcome(report),
                 "engine is part of the program, so the type cannot change while that runs"));
    EXPECT_EQ(report.refusals.at(0).waitingFor, Trace{});
}

TEST_F(Reports, SayThatAPluginAskedToStayMappedAndItsThreadsLiveOn) {
    load({"threaded"});
    const host::Report report = must(runtime().reload({"threaded"}));
    EXPECT_FALSE(report.plugins.at(0).unmapped);
    EXPECT_TRUE(report.plugins.at(0).askedToStay);
    EXPECT_TRUE(contains(hostLog(), "old code stays mapped as asked"));
    EXPECT_FALSE(must(runtime().unload("threaded")).plugins.at(0).unmapped);
}

TEST_F(Reports, OfSeveralWorldsAreOneAndAllTheSharersCommitInEachOrInNone) {
    load({"addon_v1", "base_v1"});
    host::World& second = runtime().createWorld();
    const GraftActor here = spawn("addon.Worker");
    const GraftActor there = must(second.spawn({"addon.Worker"}));
    must(second.set(there, "base.Wallet", "coins", 40));
    EXPECT_FALSE(rebuild({"addon_v2"}));
    must(second.step(1));

    const host::Report report = must(rebuild({"base_v2"}));
    EXPECT_EQ(report.plugins.size(), 2U);
    EXPECT_EQ(report.migratedValues, 2U);
    EXPECT_EQ(get(here, "base.Wallet"), R"({"interest":0.0,"coins":0})");
    EXPECT_EQ(host::toJson(must(second.get(there, "base.Wallet"))),
              R"({"interest":0.0,"coins":41})");
}

}  // namespace
}  // namespace graft::test
