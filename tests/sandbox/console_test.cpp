#include "support/checks.hpp"
#include "support/process.hpp"

#include <graft/host/json.hpp>

namespace graft::test {
namespace {

class Console : public testing::Test {
protected:
    /// A reply's value, or its error and message.
    std::string ask(const std::string& line) {
        const host::Value reply = must(host::parseJson(game_.ask(line)));
        if (*reply.find("ok") == true) {
            return host::toJson(*reply.find("value"));
        }
        return *reply.find("error")->as<std::string>() + ": " +
               *reply.find("message")->as<std::string>();
    }

    /// No command, refused or not, changes the exit status.
    void TearDown() override { EXPECT_EQ(game_.finish(), 0) << game_.errors(); }

    Process& game() { return game_; }
    const fs::path& directory() const { return directory_.path(); }

private:
    Words command() const {
        install("game", directory());
        install("tracer_v1", directory());
        install("tools_v1", directory());
        return sandbox(
            {"run", directory(), "--headless", "--console", "--no-watch", "--dt", "0.5"});
    }

    Scratch directory_;
    Process game_{command()};
};

TEST_F(Console, AdvancesOnlyOnStep) {
    EXPECT_EQ(ask("spawn game.Hero hero"), R"("#0:1")");
    const std::string hash = ask("hash");
    EXPECT_EQ(ask("step 0"), "0");
    EXPECT_EQ(ask("hash"), hash);
    EXPECT_EQ(ask("step"), "1");
    EXPECT_EQ(ask("step 9"), "10");
    EXPECT_EQ(ask("get #0:1 game.Health hp"), "110.0");
    EXPECT_NE(ask("hash"), hash);
}

TEST_F(Console, EditsActors) {
    ask("spawn game.Hero hero");
    ask("spawn t.Single");
    for (const char* line :
         {R"(set hero game.Health title "Sir  Robin")", R"(set hero game.Health mood "angry")",
          "enable hero game.Regen false", "add hero t.C", R"(send hero game.Hit {"damage": 1.5})",
          "send hero game.Hit", "active #1:1 false", "present cellar false"}) {
        EXPECT_EQ(ask(line), "null") << line;
    }
    ask("step");
    EXPECT_EQ(ask("get hero game.Health"), R"({"hp":98.5,"title":"Sir  Robin","mood":"angry"})");
    EXPECT_EQ(ask("count"), "2");
    EXPECT_EQ(ask("remove hero t.C"), "null");
    EXPECT_EQ(ask("get hero t.C"), "absent: hero: the actor has no t.C");
    EXPECT_EQ(ask("destroy hero"), "null");
    EXPECT_EQ(ask("count game.Hero"), "0");
    EXPECT_EQ(ask("destroy #0:1"), "stale_handle: no living actor has the handle #0:1");
}

TEST_F(Console, PoolsAcquiresAndReleases) {
    EXPECT_EQ(ask("acquire game.Hero"), "unknown_pool: there is no pool \"game.Hero\"");
    EXPECT_EQ(ask("pool game.Hero 1"), "null");
    EXPECT_EQ(ask("count"), "0");
    EXPECT_EQ(ask("acquire game.Hero first"), R"("#0:1")");
    ask("set first game.Health hp 5");
    EXPECT_EQ(ask("acquire game.Hero"),
              "pool_empty: all 1 instances of the pool game.Hero are in use");
    ask("destroy first");
    EXPECT_EQ(ask("acquire game.Hero second"), R"("#0:2")");
    EXPECT_EQ(ask("get second game.Health hp"), "100.0");

    EXPECT_EQ(ask("pool t.Single 0 grow"), "null");
    EXPECT_EQ(ask("acquire t.Single"), R"("#1:1")");
    EXPECT_TRUE(contains(ask("pool t.Pair 4294967297"), "over_limit"));
    EXPECT_TRUE(contains(ask("pool t.Pair many"), "\"many\" is not a whole number"));
}

TEST_F(Console, ClonesListsAndReachesResourcesAndTheClock) {
    ask("spawn game.Hero hero");
    ask("add hero x.Sail");
    ask("clone hero twin");
    EXPECT_EQ(ask("components twin"), R"(["game.Health","game.Regen","x.Sail"])");
    for (const char* line :
         {"resource x.Weather wind 3", "timescale 0.25", "detail twin 1", "emit game.Hit"}) {
        EXPECT_EQ(ask(line), "null") << line;
    }
    EXPECT_EQ(ask("resource x.Weather wind"), "3.0");
    ask("step 2");
    ask("pause true");
    ask("step");
    EXPECT_EQ(ask("get hero x.Sail distance") + " " + ask("get twin x.Sail distance"), "6.0 3.0");
    EXPECT_TRUE(
        contains(ask("clock"), R"({"frame":3,"time":0.25,"paused":true,"timeScale":0.25,)"));
    EXPECT_TRUE(contains(ask("timescale fast"), "\"fast\" is not a number"));
    EXPECT_TRUE(contains(ask("detail twin 8"), "a level of detail is from 0 to 7"));
}

TEST_F(Console, LoadsUnloadsAndReloads) {
    ask("spawn t.Single x");
    ask("set x t.A number 5");
    EXPECT_TRUE(contains(ask("reload"), R"("outcome":"unchanged")"));
    install("tracer_v2", directory());
    const std::string report = ask("reload");
    EXPECT_TRUE(contains(
        report,
        R"({"name":"tracer","action":"reloaded","version":"1.0.0","generation":2,"unmapped":true,"hooks":{"t.A":["update",)"));
    EXPECT_TRUE(
        contains(report, R"({"path":"extra","fate":"added"},{"path":"number","fate":"kept"})"));

    EXPECT_TRUE(
        contains(ask("unload tracer"),
                 R"({"outcome":"applied","plugins":[{"name":"tracer","action":"unloaded",)"));
    ask("reload game");
    EXPECT_EQ(ask("plugins"),
              R"([{"name":"game","version":"1.0.0","generation":2,"state":"loaded"},)"
              R"({"name":"tools","version":"1.0","generation":1,"state":"loaded"},)"
              R"({"name":"tracer","version":"1.0.0","generation":2,"state":"unloaded"}])");
    ask("load tracer");
    EXPECT_EQ(ask("get x t.A number"), "5");
    EXPECT_TRUE(
        contains(ask("load " + host::toJson(utf8Of(fixture("ticks")))), R"("name":"ticks")"));
}

TEST_F(Console, ReloadsEachPluginThatIsNamedAndNoOther) {
    EXPECT_TRUE(contains(ask("reload tracer game"), R"("outcome":"applied")"));
    EXPECT_EQ(ask("plugins"),
              R"([{"name":"game","version":"1.0.0","generation":2,"state":"loaded"},)"
              R"({"name":"tools","version":"1.0","generation":1,"state":"loaded"},)"
              R"({"name":"tracer","version":"1.0.0","generation":2,"state":"loaded"}])");
}

TEST_F(Console, OpensASaveInPlaceOfTheWorld) {
    const std::string file = host::toJson(utf8Of(directory() / "save.json"));
    ask("spawn game.Hero hero");
    const std::string hash = ask("hash");
    ask("save " + file);
    ask("destroy hero");
    ask("step");
    EXPECT_TRUE(contains(ask("open " + file), R"("outcome":"applied")"));
    EXPECT_EQ(ask("hash"), hash);
    EXPECT_TRUE(contains(ask("open no-such-save"), "No such file"));
}

TEST_F(Console, ABrokenBuildIsRefusedAndTheOldCodeRunsOn) {
    ask("spawn game.Hero hero");
    writeText(directory() / "game" GRAFT_SUFFIX, readText(fixture("game")).substr(0, 4000));
    EXPECT_TRUE(contains(ask("reload"), "incomplete_file"));
    EXPECT_TRUE(contains(ask("reload game"), "game" GRAFT_SUFFIX " is truncated"));
    ask("step");
    EXPECT_EQ(ask("get hero game.Health hp"), "101.0");
}

TEST_F(Console, ForcesAReloadAndListsAndPurgesWhatIsParked) {
    ask("load " + utf8Of(install("kinds_v1", directory())));
    ask("spawn k.Thing thing");
    ask("set thing k.Everything small 300");
    install("kinds_v3", directory());
    EXPECT_TRUE(contains(ask("reload"), "data_loss: actor thing: k.Everything.small"));
    EXPECT_TRUE(contains(ask("report"), R"("runningOn":["kinds"])"));
    EXPECT_TRUE(
        contains(ask("reload kinds --force"), R"({"path":"small","fate":"reset","values":1})"));

    ask("unload kinds");
    const std::string parked = R"([{"type":"k.Everything","field":null,"values":1},)"
                               R"({"type":"k.Everything","field":"belt.cursed","values":2},)"
                               R"({"type":"k.Everything","field":"held.cursed","values":1}])";
    EXPECT_EQ(ask("parked"), parked);
    EXPECT_EQ(ask("purge k.Nothing"), "absent: nothing is parked of k.Nothing");
    EXPECT_EQ(ask("purge"), parked);
    EXPECT_TRUE(contains(ask("load kinds --froce"), "is not --force"));
    EXPECT_TRUE(contains(ask("load kinds --force"), "applied"));
}

TEST_F(Console, StepIsNotOkIfAPluginFaults) {
    ask("spawn t.Single x");
    ask(R"(set x t.A throwIn "update")");
    EXPECT_EQ(ask("step 3"), "exception: tracer threw in update of t.A: boom");
    EXPECT_TRUE(contains(ask("plugins"), "suspended"));
    ask(R"(set x t.A throwIn "")");
    EXPECT_TRUE(contains(ask("resume tracer"), "resumed"));
    EXPECT_EQ(ask("step"), "4");
}

TEST_F(Console, NamesWhatIsWrongWithALineAndChangesNothing) {
    ask("spawn game.Hero hero");
    const std::string hash = ask("hash");
    EXPECT_EQ(ask("dance"), "unknown_command: there is no command \"dance\"; `help` lists them");
    EXPECT_TRUE(contains(ask(""), "unknown_command"));
    EXPECT_EQ(ask("get hero"),
              "invalid_argument: COMPONENT is missing; usage: get ACTOR COMPONENT [FIELD]");
    EXPECT_EQ(ask("step -1"), "invalid_argument: \"-1\" is not a whole number; usage: step [N]");
    EXPECT_EQ(ask("hash it"), "invalid_argument: there is too much: it; usage: hash");
    EXPECT_TRUE(contains(ask("active hero yes"), "\"yes\" is not true|false"));
    EXPECT_TRUE(contains(ask("unload game now"), "\"now\" is not cascade"));
    EXPECT_TRUE(contains(ask("set hero game.Health mood angry"), "a string needs quotes"));
    EXPECT_TRUE(contains(ask("spawn game.Hero \"open"), "missing closing quote"));
    EXPECT_TRUE(contains(ask(R"(send hero game.Hit {"damag": 1})"), "did you mean damage?"));
    EXPECT_TRUE(contains(ask("count Hero"), "did you mean game.Hero?"));
    EXPECT_TRUE(contains(ask("load nothing"), "unknown_plugin"));
    EXPECT_EQ(ask("destroy villain"), "unknown_actor: no actor is named \"villain\"");
    EXPECT_EQ(ask("hash"), hash);
    EXPECT_TRUE(contains(ask("help"), "\"spawn ARCHETYPE [NAME]\""));
}

TEST_F(Console, RefusesALineThatIsTooLongAndAnswersTheNext) {
    std::string line = "count";
    line.resize(std::size_t{16} << 20U, ' ');
    EXPECT_EQ(ask(line + " and more"), "over_limit: a line has at most 16 MiB");
    EXPECT_EQ(ask("count"), "0");
}

TEST_F(Console, KeepsUsersTextAsText) {
    const std::string name = R"("{} %s 勇者\n\u001b[31m")";
    ask("spawn game.Hero " + name + "\r");
    EXPECT_EQ(ask("get " + name + " game.Health hp"), "100.0");
    EXPECT_TRUE(contains(game().errors(), R"([game] {} %s 勇者\n\x1b[31m: ready)"));
    EXPECT_EQ(ask("destroy \xff"), "unknown_actor: no actor is named \"\uFFFD\"");
}

TEST_F(Console, CtrlCEndsALongStep) {
    ask("spawn t.Single x");
    game().write("step 1000000000000\n");
    ASSERT_TRUE(eventually([&] { return contains(game().errors(), "x: A.update"); }));
    game().interrupt();
    EXPECT_TRUE(eventually([&] { return contains(game().errors(), "onUnload v1"); }));
}

}  // namespace
}  // namespace graft::test
