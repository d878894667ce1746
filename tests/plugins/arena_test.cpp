// The demo, through the real executable.
#include "support/pilot.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <array>

namespace graft::test {
namespace {

class Arena : public testing::Test {
protected:
    static constexpr const char* built = GRAFT_BINARY_DIR "/lib/graft/plugins/arena";

    Arena() { fs::copy(built, folder_.path()); }

    Words arguments(const std::string& command, Words options) const {
        options = playing(options);
        options.insert(options.begin(), command);
        return options;
    }

    fs::path file(const std::string& name) const { return folder_ / name; }

    Words playing(Words options = {}) const {
        options.insert(options.begin(), {folder_.path(), "--scene", file("scene.json")});
        return options;
    }

    static testing::AssertionResult isClean(const std::string& log) {
        return testing::AssertionResult(!contains(log, " error ") && !contains(log, " warning "))
               << log;
    }

private:
    Scratch folder_;
};

TEST_F(Arena, PlaysItselfThroughWavesTheDoorAndTheTreasure) {
    Pilot game(playing({"--strict"}));
    game.json("step 300");
    EXPECT_EQ(game.json("get door core.Transform position.x"), "0.0");
    game.json("step 3300");
    EXPECT_EQ(game.json("get door core.Transform position.x"), "4.0");
    EXPECT_FALSE(contains(game.process().ask("components treasure"), "arena.Pickup"));
    EXPECT_GT(game.number("resource arena.Score kills"), 40);
    EXPECT_GT(game.number("resource arena.Score points"), 900);
    EXPECT_EQ(game.json("get lamp core.Parent world.position"),
              game.json("get player core.Transform position"));
    EXPECT_TRUE(contains(game.json("get scoreboard core.Text text"), "score "));
    EXPECT_EQ(game.process().finish(), 0);
    for (const char* line : {"director: wave 1: 6 enemies", "director: wave 5", "door: is open"}) {
        EXPECT_TRUE(contains(game.log(), line));
    }
    EXPECT_TRUE(isClean(game.log()));
}

TEST_F(Arena, TheFirstKeyTakesOverAndAnIdlePlayerLoses) {
    Pilot game(playing());
    game.json(R"(resource core.Input "" {"held": ["d", "space"], "pointer": {"y": 100}})");
    game.json("step 30");
    EXPECT_NEAR(game.number("get player core.Transform position.x"), 3.5, 0.01);
    EXPECT_NEAR(game.number("get player core.Transform rotation.z"), 90, 3);
    EXPECT_GT(game.number("count arena.Shot"), 0);
    game.json("resource core.Input held []");
    game.json("step 1200");
    EXPECT_TRUE(contains(game.log(), "player: game over in wave 1, with 0 points"));
    EXPECT_EQ(game.number("count arena.Shot"), 0);
}

TEST_F(Arena, GoesOnForTenThousandFramesWhileEachOfItsPartsIsReloaded) {
    constexpr std::array plugins{"arena",   "enemies",   "core", "spatial",
                                 "physics", "animation", "lua"};
    Pilot game(playing({"--headless", "--no-watch"}));
    const std::string script = readText(file("waves.lua"));
    std::vector<double> kills;
    for (std::size_t round = 0; round < (isShortRun ? 50 : 200); ++round) {
        game.json("step 50");
        const std::string before = game.json("hash");
        game.json(std::string("reload ") + plugins.at(round % plugins.size()));
        ASSERT_EQ(game.json("hash"), before) << "round " << round;
        if (round % 10 == 0) {
            writeText(file("waves.lua"), script + "-- " + std::to_string(round) + "\n");
            game.json("reload");
            kills.push_back(game.number("resource arena.Score kills"));
        }
    }
    EXPECT_EQ(std::adjacent_find(kills.begin(), kills.end(), std::greater_equal()), kills.end())
        << testing::PrintToString(kills);
    EXPECT_TRUE(
        contains(game.json("clock"), isShortRun ? R"("frame":2500,)" : R"("frame":10000,)"));
    EXPECT_TRUE(contains(game.json("plugins"), R"("enemies","version":"1.0.0","generation":)" +
                                                   std::string(isShortRun ? "8" : "30")));
    EXPECT_TRUE(contains(game.json("components #0:1"), "arena.Gun")) << "the first player";
    EXPECT_EQ(game.process().finish(), 0);
    EXPECT_TRUE(contains(game.log(), "reloaded waves.lua"));
    EXPECT_TRUE(isClean(game.log()));
}

TEST_F(Arena, PassesVerify) {
    const std::string frames = isShortRun ? "40" : "240";
    const std::string log = outcomeOf(arguments("verify", {"--frames", frames}));
    EXPECT_TRUE(contains(log, "exit 0"));
    EXPECT_TRUE(contains(log, "reloading changes nothing in " + frames + " frames"));
}

TEST_F(Arena, PassesVerifyWithPhysicsReloadedAndWithRestores) {
    const std::string frames = isShortRun ? "20" : "100";
    const std::string log = outcomeOf(arguments("verify", {"--restore", "--frames", frames}));
    EXPECT_TRUE(contains(log, "exit 0"));
    EXPECT_FALSE(contains(log, "inexact"));
    EXPECT_TRUE(contains(log, "changes nothing in " + frames + " frames"));
}

TEST_F(Arena, ARewindAndASaveGoOnAsTheRunDid) {
    Pilot game(playing({"--history", "1000"}));
    const std::string save = host::toJson(utf8Of(file("game.sav")));
    game.json("step 500");
    game.json("save " + save);
    game.json("step 400");
    const std::string hash = game.json("hash");
    EXPECT_TRUE(contains(game.json("rewind 450"), R"("approximate":false)"));
    EXPECT_TRUE(contains(game.json("replay"), R"("difference":null)"));
    EXPECT_EQ(game.json("hash"), hash);
    game.json("open " + save);
    game.json("step 400");
    EXPECT_EQ(game.json("hash"), hash);
}

TEST_F(Arena, IsTheSameGameWithAnyNumberOfWorkersAndInARecording) {
    const auto hashWith = [&](const Words& options) {
        Pilot game(playing(options));
        game.json("step 900");
        return game.json("hash");
    };
    const std::string first = hashWith({"--workers", "1", "--record", file("run.rec")});
    EXPECT_EQ(hashWith({"--workers", "4"}), first);
    EXPECT_EQ(hashWith({"--replay", file("run.rec")}), first);
    EXPECT_NE(hashWith({"--seed", "5"}), first);
}

TEST_F(Arena, GoesOnFromASaveWithNothingButItsDirectory) {
    mustRun(sandbox(arguments("run", {"--frames", "400", "--save", file("game.json")})));
    const std::string log =
        outcomeOf({"run", file(""), "--open", file("game.json"), "--frames", "1500"});
    EXPECT_TRUE(contains(log, "exit 0"));
    EXPECT_TRUE(contains(log, "door: is open"));
    EXPECT_FALSE(contains(log, "wave 1:"));
    EXPECT_TRUE(isClean(log));
}

}  // namespace
}  // namespace graft::test
