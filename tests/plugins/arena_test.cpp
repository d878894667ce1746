// The demo, through the real executable.
#include "support/checks.hpp"
#include "support/process.hpp"

#include <graft/host/json.hpp>

#include <array>

namespace graft::test {
namespace {

class Arena : public testing::Test {
protected:
    static constexpr const char* built = GRAFT_BINARY_DIR "/lib/graft/plugins/arena";

    Arena() { fs::copy(built, folder_.path()); }

    std::vector<std::string> arguments(const std::string& command,
                                       std::vector<std::string> options) const {
        options.insert(options.begin(), {command, folder_.path(), "--scene", file("scene.json")});
        return options;
    }

    fs::path file(const std::string& name) const { return folder_ / name; }

    /// The value of the reply, as JSON. It throws unless that is ok.
    static std::string valueOf(Process& game, const std::string& command) {
        const std::string reply = game.ask(command);
        const std::string_view start = R"({"ok":true,"value":)";
        if (!reply.starts_with(R"({"ok":true)")) {
            throw std::runtime_error(command + ": " + reply + "\n" + game.errors());
        }
        return reply.starts_with(start)
                   ? reply.substr(start.size(), reply.rfind('}') - start.size())
                   : "";
    }

    static double numberOf(Process& game, const std::string& command) {
        return std::stod(valueOf(game, command));
    }

    static testing::AssertionResult isClean(const std::string& log) {
        return testing::AssertionResult(!contains(log, " error ") && !contains(log, " warning "))
               << log;
    }

private:
    Scratch folder_;
};

TEST_F(Arena, PlaysItselfThroughWavesTheDoorAndTheTreasure) {
    Process game(sandbox(arguments("run", {"--console", "--strict"})));
    valueOf(game, "step 300");
    EXPECT_EQ(valueOf(game, "get door core.Transform position.x"), "0.0");
    valueOf(game, "step 3300");
    EXPECT_EQ(valueOf(game, "get door core.Transform position.x"), "4.0");
    EXPECT_FALSE(contains(game.ask("components treasure"), "arena.Pickup"));
    EXPECT_GT(numberOf(game, "resource arena.Score kills"), 40);
    EXPECT_GT(numberOf(game, "resource arena.Score points"), 900);
    EXPECT_EQ(valueOf(game, "get lamp core.Parent world.position"),
              valueOf(game, "get player core.Transform position"));
    EXPECT_TRUE(contains(valueOf(game, "get scoreboard core.Text text"), "score "));
    EXPECT_EQ(game.finish(), 0);
    for (const char* line : {"director: wave 1: 6 enemies", "director: wave 5", "door: is open"}) {
        EXPECT_TRUE(contains(game.errors(), line));
    }
    EXPECT_TRUE(isClean(game.errors()));
}

TEST_F(Arena, TheFirstKeyTakesOverAndAnIdlePlayerLoses) {
    Process game(sandbox(arguments("run", {"--console"})));
    valueOf(game, R"(resource core.Input "" {"held": ["d", "space"], "pointer": {"y": 100}})");
    valueOf(game, "step 30");
    EXPECT_NEAR(numberOf(game, "get player core.Transform position.x"), 3.5, 0.01);
    EXPECT_NEAR(numberOf(game, "get player core.Transform rotation.z"), 90, 3);
    EXPECT_GT(numberOf(game, "count arena.Shot"), 0);
    valueOf(game, "resource core.Input held []");
    valueOf(game, "step 1200");
    EXPECT_TRUE(contains(game.errors(), "player: game over in wave 1, with 0 points"));
    EXPECT_EQ(numberOf(game, "count arena.Shot"), 0);
}

TEST_F(Arena, GoesOnForTenThousandFramesWhileEachOfItsPartsIsReloaded) {
    constexpr std::array plugins{"arena",   "enemies",   "core", "spatial",
                                 "physics", "animation", "lua"};
    Process game(sandbox(arguments("run", {"--headless", "--console", "--no-watch"})));
    const std::string script = readText(file("waves.lua"));
    std::vector<double> kills;
    for (std::size_t round = 0; round < 200; ++round) {
        valueOf(game, "step 50");
        const std::string before = valueOf(game, "hash");
        valueOf(game, std::string("reload ") + plugins.at(round % plugins.size()));
        ASSERT_EQ(valueOf(game, "hash"), before) << "round " << round;
        if (round % 10 == 0) {
            writeText(file("waves.lua"), script + "-- " + std::to_string(round) + "\n");
            valueOf(game, "reload");
            kills.push_back(numberOf(game, "resource arena.Score kills"));
        }
    }
    EXPECT_EQ(std::adjacent_find(kills.begin(), kills.end(), std::greater_equal()), kills.end())
        << testing::PrintToString(kills);
    EXPECT_TRUE(contains(valueOf(game, "clock"), R"("frame":10000,)"));
    EXPECT_TRUE(
        contains(valueOf(game, "plugins"), R"("enemies","version":"1.0.0","generation":30)"));
    EXPECT_TRUE(contains(valueOf(game, "components #0:1"), "arena.Gun")) << "the first player";
    EXPECT_EQ(game.finish(), 0);
    EXPECT_TRUE(contains(game.errors(), "reloaded waves.lua"));
    EXPECT_TRUE(isClean(game.errors()));
}

TEST_F(Arena, PassesVerify) {
    const std::string log = outcomeOf(arguments("verify", {"--frames", "240"}));
    EXPECT_TRUE(contains(log, "exit 0"));
    EXPECT_TRUE(contains(log, "reloading changes nothing in 240 frames"));
}

TEST_F(Arena, IsTheSameGameWithAnyNumberOfWorkersAndInARecording) {
    const auto hashWith = [&](std::vector<std::string> options) {
        options.emplace_back("--console");
        Process game(sandbox(arguments("run", options)));
        valueOf(game, "step 900");
        return valueOf(game, "hash");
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
