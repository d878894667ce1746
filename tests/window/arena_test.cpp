// The demo in a real window, with real keys and clicks.
#include "support/arena_copy.hpp"
#include "window/desktop.hpp"

#include <cmath>

namespace graft::test {
namespace {

class ArenaWindow : public Desktop {
protected:
    double frame() { return numberOf(partOf(game().value("clock"), {"frame"})); }
    double viewPart(std::string_view name) {
        return numberOf(partOf(game().value("window"), {"view", name}));
    }
    std::string selected() { return host::toJson(partOf(game().value("window"), {"selected"})); }

    /// With no waves, the player lives however slow the machine is.
    void openQuiet(Words options = {}) {
        writeText(project.source("waves.lua"), "");
        open(project.arguments(std::move(options)));
    }

    ArenaCopy project{GRAFT_CXX_FLAGS};
};

TEST_F(ArenaWindow, IsPlayedEditedAndRebuiltWhileItsActorsStay) {
    openQuiet();
    moveTo(placeOf(0, 6));
    xdotool({"keydown", "d"});
    EXPECT_TRUE(
        eventually([&] { return game().number("get player core.Transform position.x") > 3; }));
    xdotool({"keyup", "d"});
    EXPECT_GT(game().number("get player core.Transform rotation.z"), 100)
        << "it aims at the pointer";
    xdotool({"mousedown", "1"});
    EXPECT_TRUE(eventually([&] { return game().number("count arena.Shot") > 0; }));
    xdotool({"mouseup", "1"});
    EXPECT_TRUE(game().comesToSay("count arena.Shot", ":0}"));

    click("Pause");
    moveTo(placeOf(game().number("get player core.Transform position.x"), 0));
    xdotool({"click", "1"});
    EXPECT_EQ(selected(), R"("#0:1")");
    type("core.Transform position.x", "-2.5");
    EXPECT_EQ(game().json("get player core.Transform position"), R"({"x":-2.5,"y":0.0,"z":0.0})");
    game().value("spawn enemies.Runner runner");
    game().value("set runner core.Transform position.x 5");
    game().value("step 10");
    EXPECT_LT(game().number("get runner physics.Body velocity.x"), -1) << "it hunts";

    const std::string actors = game().json("actors");
    const std::string hash = game().json("hash");
    replaceIn(project.source("enemies.cpp"), "direction(way) * speed", "direction(way) * -speed");
    EXPECT_TRUE(game().comesToSay("plugins", R"("enemies","version":"1.0.0","generation":2)"));
    EXPECT_EQ(game().json("actors"), actors);
    EXPECT_EQ(game().json("hash"), hash);
    click("Resume");
    EXPECT_TRUE(eventually([&] {
        return game().number("get runner core.Transform position.x") > 8;
    })) << "it flees";
    EXPECT_EQ(game().process().finish(), 0) << game().log();
}

TEST_F(ArenaWindow, ShowsACompileErrorWithItsPlaceWhileTheOldCodePlaysOn) {
    openQuiet();
    const std::string source = readText(project.source("enemies.cpp"));
    writeText(project.source("enemies.cpp"), "\n\n#error 100%s sure\n" + source);
    EXPECT_TRUE(game().comesToSay("window", "enemies.cpp:3: "));
    EXPECT_TRUE(contains(game().json("window"), "100%s sure"));
    const double before = frame();
    click("Build");
    EXPECT_GT(frame(), before);
    EXPECT_TRUE(contains(game().json("plugins"), R"("enemies","version":"1.0.0","generation":1)"));

    writeText(project.source("enemies.cpp"), source + "\n");
    EXPECT_TRUE(game().comesToSay("window", "reloaded enemies"));
    EXPECT_FALSE(contains(game().json("window"), "enemies.cpp:3: "));
}

TEST_F(ArenaWindow, ScrubsBackAndReplaysTheKeysOfThatTime) {
    openQuiet();
    moveTo(placeOf(0, 6));
    xdotool({"keydown", "a"});
    EXPECT_TRUE(
        eventually([&] { return game().number("get player core.Transform position.x") < -3; }));
    xdotool({"keyup", "a"});
    xdotool({"key", "F6"});
    const double end = frame();
    const double place = game().number("get player core.Transform position.x");
    click("Step");
    EXPECT_EQ(frame(), end + 1);

    drag(placeOn("history", 0.9), placeOn("history", 0.002));
    EXPECT_LT(frame(), 3);
    EXPECT_EQ(game().number("get player core.Transform position.x"), 0);
    click("Replay");
    EXPECT_TRUE(eventually([&] { return shows("Resume"); }));
    EXPECT_EQ(frame(), end + 1);
    EXPECT_NEAR(game().number("get player core.Transform position.x"), place, 0.01);
}

TEST_F(ArenaWindow, EditsTheSceneInEditAndSavesIt) {
    openQuiet();
    click("Stop");
    EXPECT_EQ(frame(), 0);
    click("actor west");
    type("core.Transform position.x", "-12");
    moveTo(placeOn("layer vault"));
    xdotool({"click", "3"});
    click("Presented at the start");
    click("Save scene");
    const std::string scene = readText(project.source("scene.json"));
    EXPECT_TRUE(contains(scene, R"("position": {"x": -12.0})"));
    EXPECT_TRUE(contains(scene, R"("vault": {"presented": true})"));
    xdotool({"key", "F5"});
    EXPECT_TRUE(game().comesToSay("get door core.Transform position.x", "4.0"));
    xdotool({"key", "F5"});
    EXPECT_EQ(game().json("get door core.Transform position.x"), "0.0");
}

TEST_F(ArenaWindow, PansZoomsSelectsAndFollowsItsSize) {
    openQuiet();
    moveTo(placeOf(16, 0));
    xdotool({"click", "1"});
    EXPECT_EQ(selected(), "null") << "that click is the game's";
    xdotool({"keydown", "ctrl", "click", "1", "keyup", "ctrl"});
    EXPECT_EQ(selected(), R"("#6:1")");

    const Point wall = placeOf(16, 0);
    xdotool({"click", "--repeat", "4", "4"});
    EXPECT_NEAR(viewPart("height"), 26 / std::pow(1.2, 4), 0.01);
    EXPECT_NEAR(placeOf(16, 0).x, wall.x, 3);
    drag(wall, {wall.x - 100, wall.y + 50}, "2");
    EXPECT_NEAR(placeOf(16, 0).x, wall.x - 100, 3);
    EXPECT_NEAR(placeOf(16, 0).y, wall.y + 50, 3);
    click("reset view");
    EXPECT_NEAR(viewPart("height"), 26, 0.01);

    const int middle = placeOn("viewport").x;
    xdotool({"windowmove", windowId(), "0", "0", "windowsize", windowId(), "1920", "1080"});
    EXPECT_TRUE(game().comesToSay("window", R"("width":1920,"height":1080)"));
    EXPECT_EQ(placeOn("viewport").x, middle + (1920 - 1280) / 2);
}

TEST_F(ArenaWindow, PreviewsALookAndKeepsOrDiscardsIt) {
    openQuiet();
    click("Environment");
    type("look lights", "3");
    EXPECT_EQ(game().number("resource core.Environment announced.lights"), 3);
    click("discard look");
    EXPECT_EQ(game().json("resource core.Environment preview"), "null");
    type("look lights", "0.5");
    click("keep look");
    EXPECT_EQ(game().number("resource core.Environment authored.lights"), 0.5);
    EXPECT_EQ(game().json("resource core.Environment preview"), "null");
}

TEST_F(ArenaWindow, AsksBeforeItClosesOnUnsavedEdits) {
    openQuiet();
    const std::string scene = readText(project.source("scene.json"));
    const auto closeAndAwaitTheQuestion = [&] {
        askToClose();
        ASSERT_TRUE(eventually([&] { return shows("cancel"); }));
        moveTo({1, 1});
    };
    click("Stop");
    game().value("set west core.Transform position.x -12");
    closeAndAwaitTheQuestion();
    click("cancel");
    EXPECT_EQ(readText(project.source("scene.json")), scene);

    click("Play");
    closeAndAwaitTheQuestion();
    clickLast("save and quit");
    EXPECT_EQ(game().process().wait(), 0) << game().log();
    const std::string saved = readText(project.source("scene.json"));
    EXPECT_TRUE(contains(saved, R"("x": -12.0)"));

    openQuiet();
    click("Stop");
    game().value("destroy west");
    closeAndAwaitTheQuestion();
    clickLast("quit without saving");
    EXPECT_EQ(game().process().wait(), 0) << game().log();
    EXPECT_EQ(readText(project.source("scene.json")), saved);
    EXPECT_TRUE(contains(game().log(), "the scene's edits were not saved"));
}

TEST_F(ArenaWindow, ClosesAtOnceWhenNothingWasEdited) {
    openQuiet();
    askToClose();
    EXPECT_EQ(game().process().wait(), 0) << game().log();
}

TEST_F(ArenaWindow, EndsCleanlyOnControlC) {
    openQuiet({"--scale", "1.5"});
    EXPECT_TRUE(contains(game().json("window"), R"("width":1920,"height":1080)"));
    game().process().interrupt();
    EXPECT_EQ(game().process().wait(), 0) << game().log();
}

}  // namespace
}  // namespace graft::test
