#include "support/checks.hpp"
#include "support/process.hpp"

#include <sstream>

namespace graft::test {
namespace {

const fs::path aGame = inBuild("samples/systems");
const fs::path notAPlugin = inSource("plugins/arena/scene.json");

testing::AssertionResult ends(int status, std::string_view saying, Words arguments) {
    const std::string text = outcomeOf(std::move(arguments));
    const testing::AssertionResult exited = contains(text, "exit " + std::to_string(status) + "\n");
    return exited ? contains(text, saying) : exited;
}

TEST(Run, PlaysForSomeFramesAndEnds) {
    const Scratch game;
    install("game", game.path());
    writeText(game / "scene.json", R"({"actors": [{"name": "hero", "archetype": "game.Hero"}]})");
    const std::string text = outcomeOf(
        {"run", game.path(), "--scene", game / "scene.json", "--frames", "600", "--strict"});
    EXPECT_TRUE(contains(text, "exit 0"));
    EXPECT_TRUE(contains(text, "frame 600 | 10.0 s | 1 actor | game gen 1\n"));
    EXPECT_TRUE(contains(text, "[game] hero: ready"));
}

TEST(Run, CallsOnFirstLoadBeforeItLoadsTheScene) {
    const Scratch game;
    install("tracer_v1", game.path());
    writeText(game / "scene.json", R"({"actors": [{"name": "x", "archetype": "t.Single"}]})");
    const std::string text =
        outcomeOf({"run", game.path(), "--scene", game / "scene.json", "--frames", "0"});
    ASSERT_TRUE(contains(text, "x: A.awake"));
    EXPECT_LT(text.find("onFirstLoad v1"), text.find("x: A.awake"));
}

TEST(Run, TracesEachHookCallWithItsFrameActorAndComponent) {
    const Scratch plugins;
    install("game", plugins.path());
    install("flock_v1", plugins.path());
    Process game(sandbox({"run", plugins.path(), "--console", "--trace"}));
    game.write(
        "spawn game.Hero \"Sir\\nRobin\"\nspawn k.Bird\nspawn k.Bird\nsend #0:1 game.Hit\nstep\n");
    EXPECT_EQ(game.finish(), 0);
    std::istringstream lines(game.errors());
    std::string trace;
    for (std::string line; std::getline(lines, line);) {
        trace += line.starts_with("trace ") ? line + "\n" : "";
    }
    EXPECT_EQ(trace, R"(trace 0 - game onLoad
trace 0 - flock onFirstLoad
trace 0 #0:1 "Sir\nRobin" game.Health onAdded
trace 0 #0:1 "Sir\nRobin" game.Health onEnable
trace 0 #1:1 k.Ear awake
trace 0 #2:1 k.Ear awake
trace 1 #0:1 "Sir\nRobin" game.Health onMessage
trace 1 #1:1 k.Before update
trace 1 #2:1 k.Before update
trace 1 #1:1 k.Wing update
trace 1 #2:1 k.Wing update
trace 1 #1:1 k.After update
trace 1 #2:1 k.After update
trace 1 #0:1 "Sir\nRobin" game.Regen update
)");
}

TEST(Run, ATraceIndentsTheCallsThatAnotherCauses) {
    constexpr const char* sample = GRAFT_BINARY_DIR "/samples/clones";
    EXPECT_TRUE(ends(0,
                     "trace 0 - clones onFirstLoad\ntrace 0   #1:1 \"twin\" sample.Slime onClone\n",
                     {"run", sample, "--frames", "0", "--trace"}));
}

TEST(Run, TheSeedDecidesTheGameAndTheNumberOfWorkersDoesNot) {
    const Scratch plugins;
    install("flock_v1", plugins.path());
    const auto play = [&](const char* seed, const char* workers) {
        Process game(
            sandbox({"run", plugins.path(), "--console", "--seed", seed, "--workers", workers}));
        for (int i = 0; i < 200; ++i) {
            game.write("spawn k.Bird\n");
        }
        game.write("resource k.Rules lively true\nstep 10\nhash\n");
        EXPECT_EQ(game.finish(), 0);
        EXPECT_FALSE(contains(game.output(), "false"));
        return game.output();
    };
    const std::string first = play("1", "1");
    EXPECT_EQ(play("1", "4"), first);
    EXPECT_NE(play("2", "1"), first);
    EXPECT_TRUE(ends(2, "expected a number from 1 to 256", {"run", aGame, "--workers", "0"}));
}

TEST(Run, SimulatesTimeWithFramesAndDoesNotWaitForIt) {
    EXPECT_TRUE(
        ends(0, "frame 100 | 360000.0 s", {"run", aGame, "--frames", "100", "--dt", "3600"}));
    EXPECT_TRUE(ends(0, "frame 0 ", {"run", aGame, "--frames", "0"}));
}

TEST(Run, ReloadsWhileItPlaysAndEndsInOrderOnCtrlC) {
    const Scratch scratch;
    install("tracer_v1", scratch / "plugins");
    writeText(scratch / "scene.json",
              R"({"actors": [{"name": "x", "archetype": "t.Single", "active": false}]})");
    fs::create_directory(scratch / "tmp");
    Process game(sandbox({"run", scratch / "plugins", "--scene", scratch / "scene.json"}),
                 {temporariesIn(scratch / "tmp")});
    ASSERT_TRUE(eventually([&] { return contains(game.output(), "1 actor | tracer gen 1"); }));

    install("tracer_v2", scratch / "plugins");
    ASSERT_TRUE(eventually([&] { return contains(game.output(), "1 actor | tracer gen 2"); }));
    game.interrupt();
    EXPECT_EQ(game.wait(), 0);
    EXPECT_TRUE(contains(game.errors(), "x: A.onReloaded"));
    EXPECT_TRUE(contains(game.errors(), "x: A.onDestroy"));
    EXPECT_TRUE(fs::is_empty(scratch / "tmp"));
}

TEST(Run, CleansUpTheCopiesThatAKilledRunLeft) {
    const Scratch temporaries;
    const Words environment{temporariesIn(temporaries.path())};
    Process killed(sandbox({"run", aGame, "--console"}), environment);
    killed.ask("count");
    killed.kill();
    killed.wait();
    ASSERT_FALSE(fs::is_empty(temporaries.path()));

    EXPECT_EQ(Process(sandbox({"run", aGame, "--frames", "1"}), environment).finish(), 0);
    EXPECT_TRUE(fs::is_empty(temporaries.path()));
}

TEST(Run, ExitsWithOneAfterAFailureThatItReported) {
    const Scratch scratch;
    EXPECT_TRUE(ends(1, "missing: No such file or directory", {"run", scratch / "missing"}));
    EXPECT_TRUE(ends(1, "scene.json: Not a directory", {"run", notAPlugin}));
    writeText(scratch / "bad.json", "{\"actors\": [\n}");
    EXPECT_TRUE(
        ends(1, "bad.json:2: syntax error", {"run", aGame, "--scene", scratch / "bad.json"}));

    writeText(scratch / "odd.json", R"({"actor": []})");
    EXPECT_TRUE(ends(0, "did you mean actors?",
                     {"run", aGame, "--scene", scratch / "odd.json", "--frames", "1"}));
    EXPECT_TRUE(ends(1, "did you mean actors?",
                     {"run", aGame, "--scene", scratch / "odd.json", "--strict"}));

    install("addon_v1", scratch.path());
    EXPECT_TRUE(ends(1, "frame 2 ", {"run", aGame, scratch.path(), "--frames", "2"}));
}

TEST(Run, ExitsWithOneIfAPluginFaulted) {
    const Scratch scratch;
    install("tracer_v1", scratch.path());
    writeText(scratch / "scene.json",
              R"({"actors": [{"components": {"t.A": {"throwIn": "update"}}}]})");
    EXPECT_TRUE(ends(1, "tracer gen 1 suspended",
                     {"run", scratch.path(), "--scene", scratch / "scene.json", "--frames", "2"}));
}

TEST(Run, SaysSoWhenThereIsNothingToRun) {
    const Scratch scratch;
    writeText(scratch / "notes" GRAFT_SUFFIX, "text");
    EXPECT_TRUE(ends(0, "there are no plugins", {"run", scratch.path(), "--frames", "1"}));
}

TEST(CommandLine, ExitsWithTwoOnAWrongCall) {
    EXPECT_TRUE(ends(2, "run, attach, inspect, check, verify or new", {}));
    EXPECT_TRUE(ends(2, "fly", {"fly"}));
    EXPECT_TRUE(ends(2, "DIR is required", {"run"}));
    EXPECT_TRUE(ends(2, "--fast", {"run", aGame, "--fast"}));
    EXPECT_TRUE(ends(2, "expected a whole number", {"run", aGame, "--frames", "-1"}));
    EXPECT_TRUE(ends(2, "expected seconds", {"run", aGame, "--dt", "nan"}));
    EXPECT_TRUE(ends(0, "Examples:", {"--help"}));
}

TEST(Inspect, ShowsWhatAPluginRegisters) {
    const std::string size = std::to_string(sizeof(std::string) + 16);
    EXPECT_EQ(outcomeOf({"inspect", fixture("game")}), R"(exit 0
plugin game 1.0.0
  callbacks: onLoad

component game.Health ()" + size + R"( bytes)
  hp: float = 100.0 (formerly hitPoints)
  title: string = "rookie"
  mood: enum {calm, angry} = "calm"
  hooks: onEnable, onMessage

component game.Regen (4 bytes)
  rate: float = 2.0 (tunable)
  hooks: update
  requires: game.Health

message game.Hit (4 bytes)
  damage: float = 0.0

archetype game.Hero
  components: game.Health, game.Regen
  group: pre_physics
)");
    EXPECT_TRUE(ends(0, "depends on: tracer 1.0 (optional)\n  uses: base.Wallet",
                     {"inspect", fixture("addon_v1")}));
}

TEST(Inspect, ShowsTraitsSystemsSwarmsResourcesAndServices) {
    for (const auto& [plugin, part] :
         {std::pair("flock_v1",
                    "traits: parallel\n  requires: k.Ear\n  optional siblings: k.Feather\n  reads: "
                    "k.Rules\n"),
          {"flock_v1", "service k.Mixer 1 (thread-safe)\n"},
          {"frame_v1", "traits: every 3 frames\n"},
          {"frame_v1", "system overlay\n  phase: late_update, after the ticks, while paused\n"},
          {"tools_v1",
           "hooks: integrate\n  traits: post_update, while paused\n\nresource x.Weather"},
          {"tracer_v1", "script t.Script"}}) {
        EXPECT_TRUE(ends(0, part, {"inspect", fixture(plugin)}));
    }
}

TEST(Inspect, NamesTheCauseForAFileThatIsNoPlugin) {
    EXPECT_TRUE(ends(1, "is not a shared library", {"inspect", notAPlugin}));
    EXPECT_TRUE(ends(1, "does not export", {"inspect", fixture("not_a_plugin")}));
    EXPECT_TRUE(ends(1, "is not a regular file", {"inspect", aGame}));
    EXPECT_TRUE(ends(1, "No such file", {"inspect", fixture("nothing")}));
}

}  // namespace
}  // namespace graft::test
