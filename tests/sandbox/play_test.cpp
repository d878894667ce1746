// Edit and Play, and the handles of each, through the real executable.
#include "nest_game.hpp"

namespace graft::test {
namespace {

using PlayMode = NestGame;

constexpr const char* oneNest = R"({"actors": [{"name": "nest", "archetype": "nest.Home"}]})";
constexpr const char* oneBoss = R"({"actors": [{"name": "boss", "archetype": "nest.Boss"}]})";

TEST_F(PlayMode, HasTheNewValuesTheNewDefaultsAndTheNewStart) {
    start({oneNest}, {"--no-watch"});
    run({"set nest nest.Nest count 5", "play"});
    EXPECT_EQ(json("count nest.Egg"), "5");
    install("nest_v2", plugins());
    run({"reload", "stop", "play"});
    EXPECT_EQ(json("count nest.Egg"), "15");
    EXPECT_EQ(json("get nest nest.Nest depth"), "2");
    EXPECT_EQ(json("resource nest.Rules rounds"), "2");
    run({"stop"});
    EXPECT_EQ(json("count nest.Egg"), "2");
    EXPECT_EQ(readText(scene()), oneNest);
}

TEST_F(PlayMode, IsExactlyARestartOfTheSavedScenesWithTheSameSeed) {
    start({oneNest, R"({"prefabs": {"Big": {"archetype": "nest.Boss"}}, "player": "Big",
        "resources": {"nest.Rules": {"lives": 5}}, "layers": {"cave": {"presented": false}},
        "actors": [{"name": "boss", "archetype": "Big", "layer": "cave"}, {"name": "old"}]})"},
          {"--seed", "7"});
    run({"set nest nest.Nest count 1", "spawn Big big", "clone boss twin", "destroy old",
         "set twin nest.Elite rival \"big\"", "resource nest.Rules lives 9", "present cave true",
         "active nest false", "step 3", "play", "step 2"});
    const std::string played = json("hash");
    EXPECT_EQ(json("resource nest.Rules lives") + json("get twin nest.Elite hp"), "9200");
    run({"stop", "savescene", "play", "step 2"});
    EXPECT_EQ(json("hash"), played);
    restart();
    run({"step 2"});
    EXPECT_EQ(json("hash"), played);
}

TEST_F(PlayMode, HasTheEditsThatNoSceneCanHold) {
    start({oneNest, R"({"actors": [{"name": "boss", "archetype": "nest.Boss"}]})"});
    run({"step", "set #1:1 nest.Minion hp 4", "set bar nest.Minion hp 5", "remove boss nest.Minion",
         "set boss nest.Elite rival \"nest\"", "set boss nest.Elite marks[1] 8", "pool nest.Bar 2",
         "acquire nest.Bar spare", "set spare nest.Minion hp 6", "timescale 2", "destroy #2:1",
         "play", "step"});
    EXPECT_EQ(json("get #1:1 nest.Minion hp") + json("get bar nest.Minion hp") +
                  json("get spare nest.Minion hp") + json("count nest.Egg"),
              "4561");
    EXPECT_EQ(json("components boss"), R"(["nest.Elite","core.Transform"])");
    EXPECT_EQ(json("get boss nest.Elite rival") + json("get boss nest.Elite marks"),
              R"("#0:1"[1,8])");
    EXPECT_TRUE(contains(json("clock"), R"("timeScale":2.0)"));
}

TEST_F(PlayMode, EditsThePlayerWhenItComesAlsoAfterASaveLeftThatOut) {
    start({R"({"player": "nest.Egg"})"});
    run({"step 2", "set player nest.Minion hp 7"});
    EXPECT_TRUE(contains(ask("savescene"), "player, which is no entry"));
    run({"play", "step"});
    EXPECT_EQ(json("get player nest.Minion hp"), "7");
}

TEST_F(PlayMode, EditsAComponentOnceAHookHasAddedIt) {
    start({oneBoss});
    run({"step", "set boss nest.Minion hp 4", "enable boss nest.Minion false", "play"});
    EXPECT_FALSE(contains(json("components boss"), "nest.Minion"));
    run({"step"});
    EXPECT_EQ(json("get boss nest.Minion hp"), "4");
}

TEST_F(PlayMode, GetsTheMessagesThatStillWaitInEditAndNoneThatWereDelivered) {
    install("saga_v1", plugins());
    start({R"({"actors": [{"name": "hero", "archetype": "g.Hero"}]})"});
    run({R"(send hero g.Gift {"item": "old"})", "step", R"(send hero g.Gift {"item": "new"})",
         "play", "step"});
    EXPECT_EQ(json("get hero g.Bag items"), R"(["new"])");
}

TEST_F(PlayMode, NamesAnEditWhoseActorItDoesNotHave) {
    start({oneNest});
    run({"set #1:1 nest.Minion hp 4", "set nest nest.Nest count 0"});
    EXPECT_TRUE(
        contains(ask("play"), "Play is running, but `set #1:1 nest.Minion hp` is left out"));
    EXPECT_EQ(json("count"), "1");
}

TEST_F(PlayMode, NeedsNoSceneFile) {
    start({});
    run({"spawn nest.Home nest", "set nest nest.Nest count 4", "resource nest.Rules lives 1",
         "play"});
    EXPECT_EQ(json("count nest.Egg") + json("resource nest.Rules lives"), "41");
}

TEST_F(PlayMode, OfAnOpenedWorldBeginsAtItsSave) {
    start({oneBoss});
    run({"step 10", "set boss nest.Elite hp 7", "save " + quoted(folder / "save")});
    start({}, {"--open", folder / "save"});
    run({"set boss nest.Elite note \"new\"", "spawn nest.Home nest", "set nest nest.Nest count 3",
         "destroy bar", "step 5", "play"});
    EXPECT_EQ(json("get #0:1 nest.Elite hp") + json("get boss nest.Elite note"), R"(7"new")");
    EXPECT_EQ(json("count nest.Egg") + json("count nest.Bar") + json("step"), "3011");

    run({"stop", "open " + quoted(folder / "save"), "unloadscene " + quoted(scene()), "play"});
    EXPECT_EQ(json("count nest.Boss") + json("count nest.Bar") + json("count nest.Egg"), "010");
}

TEST_F(PlayMode, FollowsTheFileAndKeepsTheEditsThatItDoesNotOverrule) {
    start({oneNest});
    run({"set nest nest.Nest count 1", "set nest nest.Nest depth 8", "spawn nest.Bar extra",
         "play"});
    replaceIn(scene(), "}]", R"(, "components": {"nest.Nest": {"count": 3}}}])");
    EXPECT_TRUE(eventually([&] { return run({"step"}), json("get nest nest.Nest count") == "3"; }));
    EXPECT_EQ(json("get nest nest.Nest depth") + json("count nest.Bar"), "81");
    run({"stop", "play"});
    EXPECT_EQ(json("count nest.Egg") + json("get nest nest.Nest depth"), "38");
}

TEST_F(PlayMode, KeepsASceneThatWasReloadedInIt) {
    start({oneNest}, {"--no-watch"});
    run({"play"});
    writeText(scene(), oneBoss);
    run({"reloadscene " + quoted(scene())});
    EXPECT_EQ(json("get boss nest.Elite hp"), "200");
    run({"stop", "play"});
    EXPECT_EQ(json("count nest.Home") + json("count nest.Boss"), "01");
}

TEST_F(PlayMode, LacksWhatARewindHasUndoneInEdit) {
    start({oneNest}, {"--history", "10"});
    run({"set nest nest.Nest count 3", "step 2", "set nest nest.Nest count 4", "step", "rewind 2",
         "play"});
    EXPECT_EQ(json("count nest.Egg"), "3");
    run({"stop", "replay", "play"});
    EXPECT_EQ(json("count nest.Egg"), "4");
}

TEST_F(PlayMode, HasTheEditsOfAnUnloadedPluginWhenThatIsBack) {
    start({oneNest}, {"--no-watch"});
    run({"set nest nest.Nest count 5", "unload nest", "play", "load nest", "step"});
    EXPECT_EQ(json("count nest.Egg"), "5");
}

TEST_F(PlayMode, AndSaveSceneKeepEditsThroughARenameOfTheirType) {
    install("level_v1", plugins());
    start({R"({"actors": [{"name": "a", "components": {"l.Chase": "b"}}, {"name": "b"}]})"},
          {"--no-watch"});
    run({"set a l.Chase seed 4", "spawn l.Beast c"});
    install("level_v2", plugins());
    run({"reload", "play"});
    EXPECT_EQ(json("get a l.Hunt") + json("count l.Animal"), R"({"target":"#1:1","seed":4}1)");
    run({"stop", "savescene"});
    EXPECT_TRUE(contains(textOf(), R"({"l.Chase":{"target":"b","seed":4}})"));
}

using PlayHandles = NestGame;

TEST_F(PlayHandles, OfEditReachTheSameActorThoughPlayNumbersItOtherwise) {
    start({oneNest});
    EXPECT_EQ(json("spawn nest.Boss boss"), R"("#3:1")");
    run({"set nest nest.Nest count 5", "play", "set #3:1 nest.Elite rival \"#0:1\""});
    EXPECT_EQ(json("get #3:1 nest.Elite hp") + json("get boss nest.Elite rival"), R"(200"#0:1")");
    EXPECT_TRUE(contains(json("actors #3:1"), R"([{"handle":"#3:1","name":"boss")"));
    EXPECT_TRUE(contains(ask("destroy #1:1"), "#1:1 is a handle of Edit"));
    EXPECT_TRUE(contains(ask(R"(set boss nest.Elite squads {"a.b": ["#1:1"]})"), "handle of Edit"));
}

TEST_F(PlayHandles, EndWithTheirPlay) {
    start({oneBoss});
    run({"play"});
    EXPECT_EQ(json("spawn nest.Egg"), R"("#2:1@play1")");
    run({R"(set boss nest.Elite squads {"a.b": [null]})",
         R"(set boss nest.Elite squads.a.b[0] "#2:1@play1")"});
    EXPECT_EQ(json("get boss nest.Elite squads"), R"({"a.b":["#2:1@play1"]})");
    for (const char* next : {"stop", "play"}) {
        run({next, "spawn nest.Egg"});
        for (const char* command :
             {"get #2:1@play1 nest.Minion", R"(set boss nest.Elite "" {"rival": "#2:1@play1"})"}) {
            EXPECT_TRUE(
                contains(ask(command), "#2:1@play1 is a handle of a Play that is not running"));
        }
    }
}

TEST_F(PlayHandles, InATextStayText) {
    start({oneBoss});
    run({"set boss nest.Elite note \"#9:1@play4\"", "play"});
    EXPECT_EQ(json("get boss nest.Elite note"), R"("#9:1@play4")");
    run({"set boss nest.Elite note \"#7:1\""});
    EXPECT_EQ(json("get boss nest.Elite note"), R"("#7:1")");
}

TEST_F(PlayHandles, AreVoidOnceASaveIsOpenedInPlay) {
    start({oneBoss});
    run({"play", "save " + quoted(folder / "save"), "open " + quoted(folder / "save")});
    EXPECT_TRUE(contains(ask("components #0:1"), "the handles of this Play end in @play2"));
    EXPECT_EQ(json("get #0:1@play2 nest.Elite hp"), "200");
}

}  // namespace
}  // namespace graft::test
