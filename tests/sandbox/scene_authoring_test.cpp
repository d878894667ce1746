// What `savescene` writes where hooks derive values, and scenes whose plugin is absent.
#include "nest_game.hpp"

namespace graft::test {
namespace {

using Authoring = NestGame;

TEST_F(Authoring, WritesTheGivenPartOfAFieldAndNotWhatStartMadeOfTheRest) {
    start({R"({"actors": [{"name": "a", "archetype": "nest.Boss"}]})"});
    run({"set a nest.Elite at.x 5", "set a nest.Elite marks[0] 2",
         R"(set a nest.Elite "" {"note": "n"})", "savescene"});
    EXPECT_TRUE(contains(textOf(), R"({"nest.Elite":{"at":{"x":5.0},"marks":[2],"note":"n"}})"));
    run({"set a nest.Elite marks[1] 3"});
    EXPECT_TRUE(contains(ask("savescene"), "what hooks have made (`set a nest.Elite marks[1]`)"));
    EXPECT_TRUE(contains(textOf(), R"("marks":[2])"));
}

TEST_F(Authoring, GivesClonesOfClonesTheEntryAndTheSceneOfTheFirst) {
    start({"{}", R"({"prefabs": {"Big": {"archetype": "nest.Boss"}}, "actors": [{"name": "foe"},
        {"name": "a", "archetype": "Big", "components": {"nest.Elite": {"hp": 3, "rival": "foe"}}}]})"});
    run({"clone a b", "set b nest.Elite note \"n\"", "clone b c", "set a nest.Elite hp 50",
         "spawn Big d", "clone d e", "savescene"});
    EXPECT_EQ(textOf(0), "{}");
    restart();
    EXPECT_EQ(
        json("get a nest.Elite hp") + json("get b nest.Elite hp") + json("get e nest.Elite hp"),
        "1006200");
    EXPECT_EQ(json("get c nest.Elite"),
              R"({"hp":6,"at":{"x":0.0,"y":1.0,"z":1.0},"marks":[1,9],"bar":"#8:1",)"
              R"("rival":"#0:1","squads":{},"note":"n"})");
}

TEST_F(Authoring, GivesACloneOfASpawnedActorWhatNoHookOfItsOwnHasDerived) {
    start({R"({"player": "nest.Boss"})"});
    run({"step", "set player core.Transform position.x 3", "clone player twin"});
    EXPECT_TRUE(contains(ask("savescene"), "player, which is no entry"));
    restart();
    EXPECT_EQ(json("get twin nest.Elite hp") + json("get twin core.Transform position.x"),
              "2003.0");
}

TEST_F(Authoring, MendsReferencesInPrefabsAndContainersButNoText) {
    start({R"({"prefabs": {"Big": {"components": {"nest.Elite": {"rival": "foe", "note": "foe"}}}},
        "actors": [{"name": "foe"}, {"id": "i", "name": "n"},
                   {"name": "a", "archetype": "Big", "components": {"nest.Elite": {"squads": {"s": ["n"]}}}}]})"});
    run({"destroy foe", "spawn \"\" foe", "spawn \"\" n", "savescene"});
    EXPECT_TRUE(contains(textOf(), R"({"rival":null,"note":"foe"})"));
    EXPECT_TRUE(contains(textOf(), R"({"s":["i"]})"));
}

class AbsentPlugin : public NestGame {
protected:
    AbsentPlugin() {
        takeAway();
        install("level_v1", plugins());
    }

    void takeAway() const { fs::remove(install("nest_v1", plugins())); }

    void startLevel() {
        start({R"({"resources": {"nest.Rules": {"lives": 9}}, "player": "nest.Egg",
            "prefabs": {"Armed": {"components": {"l.Body": {"hp": 2}, "nest.Elite": {"hp": 5, "rival": "boss"}}},
                        "Big": {"archetype": "nest.Boss", "components": {"core.Transform": {"scale": {"x": 2}}}}},
            "actors": [
                {"name": "a", "archetype": "Armed", "components": {"nest.Elite": {"at": {"x": 3}}}, "data": {"title": "Sir"}},
                {"name": "boss", "archetype": "Big", "components": {"nest.Elite": {"hp": 30}}, "data": {"title": "Lord"}},
                {"name": "off", "components": {"nest.Minion": {"hp": 8}}, "disabled": ["nest.Minion"]},
                {"name": "home", "archetype": "nest.Home"}]})"},
              {"--no-watch"});
    }

    void bringBack() {
        install("nest_v1", plugins());
        run({"reload", "step"});
    }

    void expectAllBack() {
        EXPECT_EQ(json("parked"), "[]");
        EXPECT_EQ(json("get a nest.Elite hp") + json("get a nest.Elite at.x") +
                      json("get a nest.Elite rival") + json("get a nest.Elite note"),
                  R"(103.0"#1:1""Sir")");
        EXPECT_EQ(json("get boss nest.Elite hp") + json("get boss nest.Elite note") +
                      json("get boss core.Transform scale"),
                  R"(60"Lord"{"x":2.0,"y":4.0,"z":4.0})");
        EXPECT_EQ(json("resource nest.Rules lives") + json("count nest.Egg"), "93");
        run({"spawn Big later"});
        EXPECT_EQ(json("get later core.Transform scale"), R"({"x":2.0,"y":4.0,"z":4.0})");
    }
};

TEST_F(AbsentPlugin, LeavesItsPartsParkedUntilItLoads) {
    startLevel();
    run({"step 2"});
    EXPECT_TRUE(contains(game->log(), "parked until a plugin declares it: nest.Boss, nest.Egg"));
    EXPECT_TRUE(contains(json("parked"), R"({"type":"nest.Elite","field":null,"values":3})"));
    EXPECT_EQ(json("get a l.Body hp") + json("get boss core.Transform scale.x"), "22.0");
    bringBack();
    expectAllBack();
}

TEST_F(AbsentPlugin, HasItsPartsKeptBySavesOfBothFormats) {
    for (const char* name : {"save.json", "save.snap"}) {
        takeAway();
        startLevel();
        run({"save " + quoted(folder / name)});
        const std::string state = json("hash") + json("parked");
        start({}, {"--open", folder / name});
        EXPECT_EQ(json("hash") + json("parked"), state);
        install("nest_v1", plugins());
        restart();
        run({"step"});
        expectAllBack();
    }
}

TEST_F(AbsentPlugin, HasItsPartsKeptBySaveSceneAndPlay) {
    startLevel();
    run({"set a l.Body hp 4", "savescene", "play"});
    bringBack();
    expectAllBack();
    restart();
    run({"step"});
    expectAllBack();
}

TEST_F(AbsentPlugin, HasPartsThatFollowTheirActors) {
    startLevel();
    run({"clone a twin", "spawn Armed fresh", "destroy a", "destroy off", "purge nest.Rules"});
    EXPECT_FALSE(contains(json("parked"), "nest.Minion"));
    bringBack();
    EXPECT_EQ(json("get twin nest.Elite at.x") + json("get fresh nest.Elite hp") +
                  json("resource nest.Rules lives"),
              "3.0103");
}

TEST_F(AbsentPlugin, GetsTheEditsThatTheSceneHasHadMeanwhile) {
    startLevel();
    replaceIn(scene(), R"("hp": 5)", R"("hp": 6)");
    replaceIn(scene(), R"("lives": 9)", R"("lives": 1)");
    replaceIn(scene(), R"({"x": 2})", R"({"x": 7})");
    replaceIn(scene(), R"({"nest.Minion": {"hp": 8}}, "disabled": ["nest.Minion"])", "{}");
    run({"reloadscene " + quoted(scene())});
    bringBack();
    EXPECT_EQ(
        json("get a nest.Elite hp") + json("resource nest.Rules lives") + json("components off"),
        "121[]");
    EXPECT_EQ(json("get boss core.Transform scale"), R"({"x":7.0,"y":4.0,"z":4.0})");
}

TEST_F(AbsentPlugin, ThatWasUnloadedGetsOnlyWhatWasEditedAndAllOfANewScene) {
    install("nest_v1", plugins());
    startLevel();
    run({"set a nest.Elite hp 77", "resource nest.Rules rounds 5", "unload nest"});
    replaceIn(scene(), R"({"x": 3})", R"({"x": 4})");
    replaceIn(scene(), R"("lives": 9)", R"("lives": 1)");
    writeText(
        scene(1),
        R"({"actors": [{"name": "b", "archetype": "Armed"}, {"name": "c", "archetype": "Big"}]})");
    run({"reloadscene " + quoted(scene()), "loadscene " + quoted(scene(1)), "spawn Armed fresh",
         "load nest", "step"});
    EXPECT_EQ(json("get fresh nest.Elite hp"), "10");
    EXPECT_EQ(
        json("get a nest.Elite hp") + json("get a nest.Elite at.x") + json("resource nest.Rules"),
        R"(774.0{"lives":1,"rounds":5})");
    EXPECT_EQ(
        json("get b nest.Elite hp") + json("get b nest.Elite rival") + json("get c nest.Elite hp"),
        R"(10"#1:1"200)");
    EXPECT_EQ(json("get c core.Transform scale") + json("parked"),
              R"({"x":2.0,"y":4.0,"z":4.0}[])");
}

TEST_F(AbsentPlugin, HasItsPartsBroughtBackAgainAfterARewind) {
    startLevel();
    arguments.insert(arguments.end(), {"--history", "20"});
    restart();
    run({"step 4"});
    bringBack();
    run({"rewind 3", "replay"});
    expectAllBack();
}

TEST_F(AbsentPlugin, KeepsAPartThatDoesNotFitUntilTheSceneIsMended) {
    start({R"({"actors": [{"name": "a", "components": {"nest.Minion": {"hp": "many"}}}]})"},
          {"--no-watch"});
    EXPECT_TRUE(contains(json("parked"), "nest.Minion"));
    bringBack();
    EXPECT_TRUE(
        contains(game->log(), "actor a: nest.Minion stays parked: nest.Minion.hp: expected"));
    EXPECT_TRUE(contains(json("parked"), "nest.Minion"));
    replaceIn(scene(), "\"many\"", "4");
    run({"reloadscene " + quoted(scene())});
    EXPECT_EQ(json("get a nest.Minion hp") + json("parked"), "4[]");
}

TEST_F(AbsentPlugin, IsNoExcuseForAMisspelling) {
    start({});
    for (const std::string name : {"l.Bdy", "l.Nothing", "L.Body", "k.Body", "Body", "level.Body",
                                   "cor.Transform", "coer.Transform", "core.Transfrom"}) {
        writeText(scene(), R"({"actors": [{"components": {")" + name + R"(": {}}}]})");
        EXPECT_TRUE(contains(ask("loadscene " + quoted(scene())), "there is no component")) << name;
    }
    writeText(scene(), R"({"actors": [{"archetype": "ll.Beast"}]})");
    EXPECT_TRUE(contains(ask("loadscene " + quoted(scene())), "did you mean l.Beast?"));
    EXPECT_EQ(json("count"), "0");

    writeText(scene(), R"({"actors": [{"components": {"nest.Minion": {}}}]})");
    EXPECT_TRUE(contains(
        outcomeOf({"run", plugins(), "--scene", scene(), "--strict", "--frames", "1"}), "exit 1"));
}

}  // namespace
}  // namespace graft::test
