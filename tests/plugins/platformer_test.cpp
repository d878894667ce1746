// The second demo, through the real executable.
#include "support/pilot.hpp"

namespace graft::test {
namespace {

class Platformer : public testing::Test {
protected:
    /// The autopilot has the crown by then, and the ending is still shown.
    static constexpr int framesToWin = 1500;

    Platformer() { fs::copy(GRAFT_BINARY_DIR "/lib/graft/plugins/platformer", folder_.path()); }

    fs::path file(const std::string& name) const { return folder_ / name; }

    Words playing(Words options = {}) const {
        options.insert(options.begin(), {folder_.path(), "--scene", file("game.json"), "--strict",
                                         "--saves", file("saves")});
        return options;
    }

    static void hold(Pilot& game, const std::string& key, int frames) {
        game.json("resource core.Input held [\"" + key + "\"]");
        game.json("step " + std::to_string(frames));
        game.json("resource core.Input held []");
        game.json("step 5");
    }

    static bool has(Pilot& game, const std::string& name) {
        return contains(game.json("actors"), R"("name":")" + name + '"');
    }

    static void expectCleanEnd(Pilot& game) {
        EXPECT_EQ(game.process().finish(), 0);
        EXPECT_FALSE(contains(game.log(), " error ") || contains(game.log(), " warning "))
            << game.log();
    }

private:
    Scratch folder_;
};

TEST_F(Platformer, TheAutopilotWinsBothLevelsAndLeavesNothingOfThem) {
    Pilot game(playing());
    game.json("step 1150");
    EXPECT_EQ(game.json("get inventory core.ScreenText text"),
              R"("coin × 4\nfeather: jump twice\nwand: press X\n")");
    EXPECT_TRUE(has(game, "king's health"));
    EXPECT_FALSE(has(game, "drawbridge"));
    game.json("step " + std::to_string(framesToWin - 1150));
    EXPECT_EQ(game.json("get ending core.ScreenText text"),
              R"("The crown is yours,\nand 4 coins")");
    EXPECT_EQ(game.number("count"), 6);
    EXPECT_TRUE(fs::exists(file("saves/slot-demo.sav")));
    EXPECT_FALSE(fs::exists(file("saves/slot-game.sav")));
    game.json("step 300");
    EXPECT_TRUE(has(game, "menu"));
    expectCleanEnd(game);
    EXPECT_FALSE(contains(game.log(), "is defeated"));
}

TEST_F(Platformer, TheAutopilotWinsUnderVerifyWithRestores) {
    const std::string frames = std::to_string(isShortRun ? 30 : framesToWin);
    Words arguments{"verify",    file(""),   "--scene", file("game.json"),
                    "--restore", "--frames", frames};
    if (isShortRun) {
        arguments.insert(arguments.end(), {"--scene", file("castle.json")});
    }
    const std::string log = outcomeOf(arguments);
    EXPECT_TRUE(contains(log, "exit 0"));
    // Only the ending has so few.
    EXPECT_TRUE(contains(
        log, "changes nothing in " + frames + " frames of " + (isShortRun ? "" : "6 actors")));
}

TEST_F(Platformer, AFallLeadsBackToTheCheckpointAndSoDoesAnotherRun) {
    {
        Pilot game(playing());
        game.json("play");
        game.json("step 5");
        EXPECT_EQ(game.json("get menu core.ScreenText text"), R"("Enter: new game\nEscape: quit")");
        hold(game, "enter", 1);
        hold(game, "d", 45);
        EXPECT_EQ(game.json("get hero hero.Inventory items"), R"({"coin":2})");
        game.json("set hero core.Transform position.x 13.5");
        game.json("step 90");
        EXPECT_TRUE(contains(game.log(), "hero: is defeated"));
        EXPECT_LT(game.number("get hero core.Transform position.x"), 3);
        EXPECT_EQ(game.json("get hero hero.Inventory items"), "{}");
        EXPECT_EQ(game.number("get hero hero.Health hp"), 5);
        expectCleanEnd(game);
    }
    Pilot game(playing());
    game.json("step 5");
    EXPECT_TRUE(contains(game.json("get menu core.ScreenText text"), "C: continue"));
    hold(game, "enter", 1);
    EXPECT_TRUE(contains(game.json("get menu core.ScreenText text"), "replace the saved game"));
    hold(game, "c", 1);
    EXPECT_EQ(game.json(R"(get "first flag" quest.Checkpoint isReached)"), "true");
    hold(game, "escape", 1);
    EXPECT_TRUE(has(game, "menu"));
    EXPECT_FALSE(has(game, "hero"));
    game.json(R"(resource core.Input held ["escape"])");
    game.json("step 5");
    EXPECT_TRUE(contains(game.log(), "the game has quit"));
    expectCleanEnd(game);
}

TEST_F(Platformer, PlayKeepsUnsavedEditsAndFollowsTheFileAfterADefeat) {
    Pilot game(playing({"--scene", file("meadow.json")}));
    game.json("set key core.Transform position.y 9");
    game.json("play");
    game.json("step 5");
    hold(game, "d", 20);
    game.json("set hero core.Transform position.x 13.5");
    game.json("step 90");
    ASSERT_TRUE(contains(game.log(), "hero: is defeated"));
    replaceIn(file("meadow.json"), R"("x": 18.5)", R"("x": 17.5)");
    game.json("reloadscene " + host::toJson(utf8Of(file("meadow.json"))));
    EXPECT_EQ(game.number(R"(get "low ledge" core.Transform position.x)"), 17.5);
    EXPECT_EQ(game.number("get key core.Transform position.y"), 9);
    expectCleanEnd(game);
}

TEST_F(Platformer, UnsavedEditsAreInALevelThatPlayEntersAgainAndAreSavedInTheLevel) {
    Pilot game(playing({"--scene", file("meadow.json")}));
    game.json("set key core.Transform position.y 9");
    game.json(R"(place turret {"x": 20, "y": 0.5})");
    game.json("play");
    game.json("step 5");
    hold(game, "escape", 1);
    EXPECT_EQ(game.number("count turret"), 0);
    hold(game, "enter", 1);
    EXPECT_EQ(game.number("get key core.Transform position.y"), 9);
    EXPECT_EQ(game.number("count turret"), 1);
    game.json("stop");
    EXPECT_EQ(game.json("savescene"), host::toJson(host::Value::List{utf8Of(file("meadow.json"))}));
    expectCleanEnd(game);
}

TEST_F(Platformer, InEditASlotGetsNoSavedEditTwiceAndEndingEditsAreKept) {
    const auto keyIn = [&](const char* name) {
        const std::string text = readText(file(name));
        const std::size_t begin = text.find(R"("name": "key")");
        return text.substr(begin, text.find("quest.Pickup", begin) - begin);
    };
    Pilot game(playing({"--scene", file("meadow.json")}));
    game.json("step 5");
    game.json(R"(place turret {"x": 50, "y": 9})");
    hold(game, "d", 20);
    game.json("savescene");
    game.json("set key core.Transform position.y 9");
    game.json("set hero core.Transform position.x 13.5");
    game.json("step 90");
    game.json("reload");
    EXPECT_TRUE(contains(keyIn("meadow.json.unsaved"), R"("y": 9)"));
    EXPECT_TRUE(contains(readText(file("hero.json.unsaved")), "13.5"));
    EXPECT_EQ(game.number("count turret"), 1);

    Pilot other(playing({"--scene", file("meadow.json")}));
    other.json("set key core.Transform position.y 8");
    other.json("step 5");
    hold(other, "escape", 1);
    EXPECT_TRUE(contains(other.log(), "meadow.json is unloaded; the scene with its unsaved edits"));
    EXPECT_TRUE(contains(keyIn("meadow.json.unsaved2"), R"("y": 8)"));
}

TEST_F(Platformer, ARecordingOfBothLevelsNeedsNoSlot) {
    const auto hashWith = [&](const Words& options) {
        Pilot game(playing(options));
        game.json("step 1200");
        return game.json("hash");
    };
    const std::string first = hashWith({"--record", file("run.rec")});
    fs::remove_all(file("saves"));
    EXPECT_EQ(hashWith({"--replay", file("run.rec")}), first);
    EXPECT_FALSE(fs::exists(file("saves")));
}

}  // namespace
}  // namespace graft::test
