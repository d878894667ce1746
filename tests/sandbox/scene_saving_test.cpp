#include "support/pilot.hpp"

#include <optional>

namespace graft::test {
namespace {

class SaveScene : public testing::Test {
protected:
    void start(const std::string& text) {
        install("witness", folder.path());
        writeText(file(), text);
        game.emplace(arguments());
    }

    void run(std::initializer_list<std::string> commands) {
        for (const std::string& command : commands) {
            game->value(command);
        }
    }

    /// On one line.
    std::string saved() {
        game->value("savescene");
        return host::toJson(must(host::parseJson(readText(file()))));
    }

    fs::path file() const { return folder / "scene.json"; }
    Words arguments() const { return {folder.path(), "--scene", file(), "--strict"}; }

    Scratch folder;
    std::optional<Pilot> game;
};

TEST_F(SaveScene, WritesWhatCommandsHaveEditedAndNothingElse) {
    start(
        R"({"actors": [{"name": "a", "archetype": "w.Dummy", "data": [1], "components": {"w.Stats": {"level": 2}}},
                         {"name": "b"}, {"name": "c", "archetype": "w.Dummy"}]})");
    run({"set a w.Stats hp 3", "add a w.Ears", "enable a w.Ears false", "destroy b",
         "remove c w.Target", "active c false", "spawn w.Dummy d", "set d w.Stats rival \"a\"",
         "resource w.Tally count 4", "present cellar false"});
    EXPECT_EQ(
        saved(),
        R"({"actors":[{"name":"a","archetype":"w.Dummy","data":[1],"components":{"w.Stats":{"level":2,"hp":3.0},"w.Ears":{}},"disabled":["w.Ears"]},)"
        R"({"name":"c","archetype":"w.Dummy","active":false,"without":["w.Target"]},)"
        R"({"name":"d","archetype":"w.Dummy","components":{"w.Stats":{"rival":"a"}}}],)"
        R"("resources":{"w.Tally":{"count":4}},"layers":{"cellar":{"presented":false}}})");
    EXPECT_EQ(Pilot(arguments()).json("components c"), R"(["w.Stats"])");
    EXPECT_FALSE(fs::exists(folder / "scene.json.bak"));
}

TEST_F(SaveScene, AppliesNothingAgainAndGoesOnFollowingTheFile) {
    start("{}");
    run({"spawn w.Dummy a", "set a w.Stats hp 3", "savescene", "step 2"});
    EXPECT_EQ(game->number("count"), 1);
    replaceIn(file(), "3.0", "44");
    run({"step"});
    EXPECT_EQ(game->number("get #0:1 w.Stats hp"), 44);
    EXPECT_EQ(game->json("savescene"), "[]");
    run({"destroy a"});
    EXPECT_EQ(saved(), R"({"actors":[]})");
}

TEST_F(SaveScene, KeepsEveryReferenceRight) {
    start(R"({"actors": [{"name": "a", "components": {"w.Stats": {"rival": "b"}}}, {"name": "b"},
                         {"name": "c", "components": {"w.Stats": {"rival": "gone"}}}, {"name": "gone", "components": {"core.Transform": {}}},
                         {"name": "child", "components": {"core.Transform": {}, "core.Parent": {"actor": "gone"}}}]})");
    run({"clone a b", "spawn w.Dummy", "set #6:1 w.Stats rival \"#6:1\"", "destroy gone",
         "savescene"});
    Pilot again(arguments());
    EXPECT_EQ(again.number("count"), 5);
    EXPECT_EQ(again.json("get a w.Stats rival"), R"("#1:1")");
    EXPECT_EQ(again.json("get c w.Stats rival"), "null");
    EXPECT_EQ(again.json("get #3:1 w.Stats rival"), R"("#1:1")");
    EXPECT_EQ(again.json("get #4:1 w.Stats rival"), R"("#4:1")");
}

TEST_F(SaveScene, KeepsTheOldTextOnlyIfACommentIsLost) {
    start("// The first level.\n{}");
    run({"spawn w.Dummy", "savescene"});
    EXPECT_TRUE(readText(file()).starts_with("// The first level.\n"));
    EXPECT_FALSE(fs::exists(folder / "scene.json.bak"));

    const std::string text = R"({"actors": [{"name": "a" /* Doomed. */}]})";
    start(text);
    run({"destroy a", "savescene"});
    EXPECT_EQ(readText(folder / "scene.json.bak"), text);

    std::string wide;
    for (const char letter : text) {
        wide += {letter, '\0'};
    }
    start(wide);
    run({"destroy a", "spawn w.Dummy a://b", "savescene", "destroy a://b", "savescene"});
    EXPECT_EQ(readText(folder / "scene.json.bak"), text);
    EXPECT_EQ(readText(folder / "scene.json.bak2"), wide);
    EXPECT_FALSE(fs::exists(folder / "scene.json.bak3"));
}

TEST_F(SaveScene, KeepsKeysThatWaitForABuildButNotAFormerNameOrADecodersOwnForm) {
    install("witness", folder.path());
    writeText(file(),
              R"({"actors": [{"name": "a", "components": {"w.Stats": {"armour": 5, "life": 1},
        "core.Transform": {"position": {"w": 1}}, "w.Link": {"text": "short"}}}]})");
    game.emplace(Words{folder.path(), "--scene", file()});
    run({"set a w.Stats hp 7", "set a core.Transform position.x 2", "set a w.Link to \"a\""});
    EXPECT_EQ(
        saved(),
        R"({"actors":[{"name":"a","components":{"w.Stats":{"armour":5,"hp":7.0},)"
        R"("core.Transform":{"position":{"w":1,"x":2.0}},"w.Link":{"label":"short","to":"a"}}}]})");
}

TEST_F(SaveScene, GivesACloneTheEntryOfItsOriginal) {
    start(
        R"({"actors": [{"id": "i", "archetype": "w.Dummy", "data": 1, "components": {"w.Stats": {"hp": 2}}}]})");
    run({"set #0:1 w.Stats level 3", "clone #0:1 b", "set b w.Stats hp 4", "clone b c",
         "destroy #0:1", "destroy b"});
    EXPECT_EQ(
        saved(),
        R"({"actors":[{"archetype":"w.Dummy","data":1,"components":{"w.Stats":{"hp":4.0,"level":3}},"name":"c"}]})");
}

TEST_F(SaveScene, NamesWhatItLeavesOutAndKeepsParkedEditsForLater) {
    start(R"({"player": "w.Dummy", "actors": [{"name": "a", "archetype": "w.Dummy"}]})");
    run({"step", "set player w.Stats hp 1", "set a w.Stats hp 3", "resource w.Tally count 2",
         "unload witness"});
    EXPECT_TRUE(contains(game->process().ask("savescene"),
                         "all is saved but the edits of w.Tally, until its plugin is back; w.Stats "
                         "of a, until its plugin is back; player, which is no entry of a scene"));
    run({"load witness"});
    EXPECT_TRUE(contains(
        saved(), R"("components":{"w.Stats":{"hp":3.0}}}],"resources":{"w.Tally":{"count":2}})"));
}

TEST_F(SaveScene, IsRefusedWithTheFileAsItWasAndTheEditsKept) {
    const std::string text = R"({"actors": [{"name": "a", "archetype": "w.Dummy"}]})";
    start(text);
    run({"set a w.Stats hp 3", "play", "set a w.Stats level 8"});
    EXPECT_TRUE(contains(game->process().ask("savescene"), "a scene is saved from Edit"));
    run({"stop", "pool w.Dummy 1", "acquire w.Dummy stray", "set a w.Stats rival \"stray\""});
    EXPECT_TRUE(contains(game->process().ask("savescene"), "#1:1, which is not in the same scene"));
    run({"set a w.Stats rival null"});
    writeText(file(), text + " oops");
    EXPECT_TRUE(contains(game->process().ask("savescene"), "has edits that have not been applied"));
    EXPECT_EQ(readText(file()), text + " oops");
    writeText(file(), text);
    EXPECT_TRUE(contains(saved(), R"("w.Stats":{"hp":3.0,"rival":null})"));
}

}  // namespace
}  // namespace graft::test
