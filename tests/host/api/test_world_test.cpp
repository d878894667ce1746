#include "support/backtraces.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

#include <graft/host/test_world.hpp>

namespace graft::test {
namespace {

using host::TestWorld;

std::string thrownBy(const std::function<void()>& call) {
    try {
        call();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "nothing";
}

TEST(AuthorsTest, ComparesHooksLogAndValues) {
    TestWorld game({{fixture("game")}});
    game.loadScene(R"({"actors": [{"name": "hero", "archetype": "game.Hero", "active": false}]})");
    const std::string other = game.spawn("game.Hero");
    game.set("hero", "game.Health", "hp", "50");
    game.setActive("hero", true);
    game.send("hero", "game.Hit", R"({"damage": 30})");
    game.step(1, 0.5);
    game.destroy(other);
    EXPECT_EQ(game.hooks(),
              (TestWorld::Lines{"hero game.Health onAdded", "#1:1 game.Health onAdded",
                                "#1:1 game.Health onEnable", "hero game.Health onEnable",
                                "hero game.Health onMessage", "hero game.Regen update",
                                "#1:1 game.Regen update"}));
    EXPECT_EQ(game.log(),
              (TestWorld::Lines{"hero: joined", "#1:1: joined", "#1:1: ready", "hero: ready"}));
    EXPECT_EQ(game.get("hero", "game.Health", "hp"), "21.0");

    game.reload();
    game.step(2);
    EXPECT_EQ(game.runtime().plugins().at(0).generation, 2U);
    EXPECT_EQ(game.hooks(), TestWorld::Lines(2, "hero game.Regen update"));
    EXPECT_EQ(game.world().count(), 1U);
}

TEST(AuthorsTest, LoadsTheStandardPluginsThatItsOwnNeedAndReloadsOnlyItsOwn) {
    TestWorld game({{fixture("seekers")}, {.standardDirectory = inBuild("lib/graft/plugins")}});
    game.reload();
    ASSERT_GT(game.runtime().plugins().size(), 1U);
    for (const host::PluginStatus& plugin : game.runtime().plugins()) {
        EXPECT_EQ(plugin.generation, plugin.name == "seekers" ? 2U : 1U) << plugin.name;
    }
}

TEST(AuthorsTest, ThrowsWithTheCauseOfAMistake) {
    EXPECT_TRUE(contains(thrownBy([] { TestWorld({{fixture("addon_v1")}}); }), "base"));
    EXPECT_TRUE(contains(thrownBy([] { TestWorld({{fixture("missing")}}); }), "missing"));
    TestWorld game({{fixture("game")}});
    game.spawn("game.Hero", "hero");
    EXPECT_TRUE(contains(thrownBy([&] { game.spawn("game.Her"); }), "did you mean game.Hero?"));
    EXPECT_TRUE(contains(thrownBy([&] { game.get("nobody", "game.Health"); }), "nobody"));
    EXPECT_TRUE(contains(thrownBy([&] { game.send("hero", "game.Hit", "{"); }), "syntax error"));
    EXPECT_TRUE(contains(thrownBy([&] { game.loadScene(R"({"actor": []})"); }), "actors"));
}

TEST(AuthorsTest, ThrowsOnceForACrashInAnyCallWithItsLine) {
    TestWorld game({{fixture("faulty_v1")}});
    game.spawn("faulty.Mine", "mine");
    must(game.world().setResource("faulty.Plan", "fuse",
                                  host::Value::Object{{"in", "observer"}, {"how", "access"}}));
    const std::string thrown = thrownBy([&] { game.destroy("mine"); });
    EXPECT_TRUE(contains(thrown, "faulty crashed in onDestroyed on actor mine"));
    EXPECT_TRUE(contains(thrown, markedPlace("strike.hpp", "access")));
    EXPECT_EQ(thrownBy([&] { game.step(); }), "nothing");
}

TEST(AuthorsTest, HearsOfACrashInTheTeardownAtItsEnd) {
    Words faults;
    for (const char* how : {"", "access"}) {
        TestWorld game({.plugins = {fixture("faulty_v1")},
                        .onLastFault = [&](const std::string& fault) { faults.push_back(fault); }});
        game.spawn("faulty.Mine", "mine");
        must(game.world().setResource("faulty.Plan", "fuse",
                                      host::Value::Object{{"in", "observer"}, {"how", how}}));
    }
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_TRUE(contains(faults[0], "faulty crashed in onDestroyed on actor mine"));
}

}  // namespace
}  // namespace graft::test
