// Edit, Play and a saved scene agree, or the user is told.
#include "nest_game.hpp"
#include "support/shapes.hpp"

namespace graft::test {
namespace {

class Agreement : public NestGame {
protected:
    void edit(const std::string& from, const std::string& to, std::size_t index = 0) {
        replaceIn(scene(index), from, to);
        run({"reloadscene " + quoted(scene(index))});
    }

    /// In Edit, in Play, and in Play after a save.
    void expectEverywhere(const std::string& command, const std::string& expected) {
        EXPECT_EQ(json(command), expected);
        run({"play"});
        EXPECT_EQ(json(command), expected);
        run({"stop", "savescene", "play"});
        EXPECT_EQ(json(command), expected);
        run({"stop"});
    }

    /// A scene's items have "charges", which their type lacks.
    void startWithItems(const std::string& items) {
        const Shape item{
            .kind = "struct", .name = "s.Item", .parts = {{.kind = "int32", .field = "id"}}};
        installShape(dataOf({{.kind = "list", .parts = {item}, .field = "items"}}), plugins());
        start(
            {R"({"prefabs": {"Box": {"components": {"s.Data": {"items": [{"id": 1, "charges": 5}]}}}},
            "actors": [{"name": "b", "archetype": "Box"},
                       {"name": "a", "components": {"s.Data": {"items": )" +
             items + "}}}]}"});
    }
};

constexpr const char* bigEggs = R"({"prefabs": {"Big": {"archetype": "nest.Egg",
    "components": {"nest.Minion": {"hp": 5}}}}, "actors": [{"name": "a", "archetype": "Big"}]})";

TEST_F(Agreement, UnknownKeysStayWithTheirElements) {
    startWithItems(R"([{"id": 8, "charges": 88}, {"id": 9, "charges": 99}])");
    run({"set a s.Data items[0].id 3", "set b s.Data items[0].id 2", "savescene"});
    EXPECT_TRUE(contains(textOf(), R"([{"id":3,"charges":88},{"id":9,"charges":99}])"));
    EXPECT_TRUE(contains(textOf(), R"([{"id":1,"charges":5}])"));
    EXPECT_TRUE(contains(textOf(), R"("items":{"0":{"id":2}})")) << "the rest stays the prefab's";
    run({R"(set a s.Data items [{"id": 9}, {"id": 4}, {"id": 3}])", "savescene"});
    EXPECT_TRUE(contains(textOf(), R"([{"id":9,"charges":99},{"id":4},{"id":3,"charges":88}])"));
    run({R"(set a s.Data "" {"items": [{"id": 3}]})", "savescene"});
    EXPECT_TRUE(contains(textOf(), R"("items":[{"id":3,"charges":88}])"));
}

TEST_F(Agreement, AListIsLeftOutIfItsElementsCannotBeToldApart) {
    startWithItems(R"([{"id": 8, "charges": 88}, {"id": 8, "charges": 99}])");
    run({R"(set a s.Data items [{"id": 8}])"});
    EXPECT_TRUE(contains(ask("savescene"), "cannot be told apart (`set a s.Data items`)"));
    EXPECT_TRUE(contains(textOf(), R"([{"id":8,"charges":88},{"id":8,"charges":99}])"));
}

TEST_F(Agreement, AHandleThatARewindHasFreedInPlayIsNoLongerOneOfEdit) {
    start({R"({"player": "nest.Egg"})"}, {"--history", "50"});
    run({"step 2", "play", "step 5", "rewind 5", "replay"});
    EXPECT_EQ(json("get #0:1 nest.Minion hp"), "1");
    run({"rewind 5"});
    EXPECT_EQ(json("spawn nest.Bar crate"), R"("#0:1@play1")");
    run({"replay", "set #0:1 nest.Minion hp 4"});
    EXPECT_EQ(json("get player nest.Minion hp") + json("get crate nest.Minion hp"), "41");
}

TEST_F(Agreement, PlayGetsEditsAgainThatARewindHasUndone) {
    start({R"({"player": "nest.Egg", "resources": {"nest.Rules": {"lives": 5}}})"},
          {"--history", "50", "--no-watch"});
    run({"step 2", "set player nest.Minion hp 3", "play", "step 3"});
    edit("5", "9");
    run({"step 2", "rewind 5", "resource nest.Rules rounds 4", "step 5"});
    EXPECT_EQ(json("get player nest.Minion hp") + json("resource nest.Rules lives"), "39");
}

TEST_F(Agreement, AnActorThatAReplayGivesAnotherHandleKeepsItsEntry) {
    start({"{}"}, {"--history", "50"});
    run({"step 5", "spawn nest.Egg z", "set z nest.Minion hp 3", "step 5", "rewind 8",
         "spawn nest.Bar y", "replay"});
    EXPECT_TRUE(contains(game->log(), "`set z nest.Minion hp` has missed its actor"));
    run({"set z nest.Minion hp 6"});
    expectEverywhere("get z nest.Minion hp", "6");
    expectEverywhere("get y nest.Minion hp", json("get y nest.Minion hp"));
}

TEST_F(Agreement, AnActorOfAPrefabThatNoSceneDefinesIsLeftOut) {
    start({"{}", bigEggs}, {"--no-watch"});
    run({"spawn Big c", "spawn nest.Bar d", "unloadscene " + quoted(scene(1))});
    EXPECT_TRUE(contains(ask("savescene"), "c, whose prefab Big no scene defines any more"));
    EXPECT_EQ(textOf(), R"({"actors":[{"name":"d","archetype":"nest.Bar"}]})");
    EXPECT_TRUE(contains(ask("play"), "`spawn Big c` is left out"));
}

TEST_F(Agreement, ASceneWhoseOwnEntryHasLostItsPrefabIsNotSaved) {
    start({bigEggs}, {"--no-watch"});
    run({"spawn nest.Bar d"});
    edit(R"({"Big")", R"({"Huge")");
    EXPECT_TRUE(contains(ask("savescene"), "is not saved: no scene defines the prefab Big"));
}

TEST_F(Agreement, ParkedDataThatMayReferToADestroyedActorHoldsUpTheSave) {
    const std::string text =
        R"({"actors": [{"name": "a", "components": {"l.Chase": {"target": "b"}}}, {"name": "b"}]})";
    start({text}, {"--no-watch"});
    run({"destroy b", "spawn nest.Egg b"});
    EXPECT_TRUE(contains(ask("savescene"), "in parked data of l.Chase may be a reference"));
    EXPECT_EQ(readText(scene()), text);
    EXPECT_TRUE(contains(ask("play"), "in parked data of l.Chase may be a reference"));
    install("level_v1", plugins());
    run({"stop", "reload", "savescene"});
    EXPECT_TRUE(contains(textOf(), R"({"target":null})"));
}

TEST_F(Agreement, TheFileOverrulesOnlyTheFieldsThatItChanges) {
    start(
        {R"({"actors": [{"name": "a", "components": {"core.Transform": {"position": {"x": 1}}}}]})"},
        {"--no-watch"});
    run({R"(set a core.Transform "" {"position": {"x": 5, "y": 6}})"});
    edit("1", "2");
    expectEverywhere("get a core.Transform position", R"({"x":2.0,"y":6.0,"z":0.0})");
}

TEST_F(Agreement, TheReferencesOfAnUnsavedCloneFollowARenamedActor) {
    start({R"({"actors": [{"name": "a", "components": {"nest.Elite": {"note": "t", "rival": "t"}}},
        {"id": "one", "name": "t"}]})"},
          {"--no-watch"});
    run({"clone a b"});
    edit(R"("name": "t"})", R"("name": "u"}, {"name": "t"})");
    expectEverywhere("get b nest.Elite rival", R"("#1:1")");
    expectEverywhere("get b nest.Elite note", R"("t")");
}

TEST_F(Agreement, AFieldThatHasMovedOutlivesItsFormerComponent) {
    install("tidied_v1", plugins());
    start(
        {R"({"actors": [{"name": "a", "archetype": "y.Knight", "components": {"y.Body": {"armor": 5}}}]})"},
        {"--no-watch"});
    install("tidied_v2", plugins());
    run({"reload", "remove a y.Body"});
    expectEverywhere("get a y.Guard level", "5");
}

TEST_F(Agreement, AnEditOfAPrefabOverrulesAnEarlierCommand) {
    start({bigEggs}, {"--no-watch"});
    run({"set a nest.Minion hp 7"});
    edit("5", "9");
    expectEverywhere("get a nest.Minion hp", "9");
}

TEST_F(Agreement, AnEditOfAPrefabReachesUnsavedActors) {
    start({bigEggs, R"({"actors": [{"name": "far", "archetype": "Big"}]})"}, {"--no-watch"});
    run({"clone a b", "spawn Big c", "clone far d"});
    edit("5", "9");
    for (const std::string name : {"b", "c", "d"}) {
        expectEverywhere("get " + name + " nest.Minion hp", "9");
    }
}

TEST_F(Agreement, ASceneThatIsLoadedOverrulesEarlierCommands) {
    start({"{}"});
    writeText(scene(1), R"({"resources": {"nest.Rules": {"lives": 4}}})");
    run({R"(resource nest.Rules "" {"lives": 7, "rounds": 8})", "loadscene " + quoted(scene(1))});
    expectEverywhere("resource nest.Rules", R"({"lives":4,"rounds":8})");
}

TEST_F(Agreement, ACloneThatCannotKeepItsValuesGetsAWarning) {
    start(
        {R"({"actors": [{"name": "n", "archetype": "nest.Home", "components": {"nest.Nest": {"count": 5}}}]})"});
    run({"save " + quoted(folder / "save"), "open " + quoted(folder / "save"), "clone #1:1 egg"});
    EXPECT_FALSE(contains(game->log(), "anew"));
    run({"clone n m"});
    EXPECT_TRUE(contains(game->log(), "begin the clone's nest.Nest anew"));
}

TEST_F(Agreement, WhatIsPurgedStaysOutOfAClonesEntry) {
    start({R"({"actors": [{"name": "a", "components": {"l.Body": {"hp": 7}}}]})"});
    run({"clone a kept", "purge l.Body", "clone a b", "savescene"});
    EXPECT_TRUE(contains(game->log(), "still has l.Body, which Play and a restart get"));
    EXPECT_TRUE(contains(
        textOf(),
        R"({"name":"kept","components":{"l.Body":{"hp":7}}},{"name":"b","components":{}})"));
}

TEST_F(Agreement, AnEditOfASlotGoesToClonesAndIsNamedAsUnsaved) {
    if (!GRAFT_HAS_ARENA) {
        GTEST_SKIP() << "it needs lua";
    }
    writeText(folder / "z.lua", "data = {n = 1}");
    start({R"({"actors": [{"name": "a", "components": {"lua.Scripts": "z.lua"}}]})"});
    run({R"(set a @1 data {"n": {"int64": 5}})", "clone a b"});
    EXPECT_TRUE(contains(ask("savescene"), "a script slot (`set a @1 data`)"));
    run({"play"});
    EXPECT_EQ(json("get b @2 data"), R"({"n":{"int64":5}})");
}

}  // namespace
}  // namespace graft::test
