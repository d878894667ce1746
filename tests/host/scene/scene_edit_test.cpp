#include "support/stage.hpp"

#include <fstream>

namespace graft::test {
namespace {

class SceneEdits : public Stage {
protected:
    SceneEdits() {
        load({"level_v1"});
        writeText(file(), text_);
        must(world().loadScene(file()));
        runtime().watch();
        step(2);
        trace();
    }

    fs::path file() const { return temporaries() / "den.json"; }

    /// Saves the file with one piece of it replaced, and lets the game notice.
    void edit(std::string_view before, std::string_view after) {
        text_.replace(text_.find(before), before.size(), after);
        writeText(temporaries() / "next.json", text_);
        fs::rename(temporaries() / "next.json", file());
        runtime().applyChanges();
    }

    const std::string& text() const { return text_; }

private:
    std::string text_ = R"({
        "resources": {"l.Sky": {"weather": "rain"}},
        "layers": {"cave": {"presented": false}},
        "prefabs": {"Wolf": {"archetype": "l.Beast", "components": {"l.Body": {"hp": 30}}}},
        "actors": [
            {"name": "hero", "archetype": "l.Beast", "components": {"l.Body": {"at": {"x": 100, "y": 7}}}},
            {"id": "w", "name": "wolf", "archetype": "Wolf", "components": {"l.Chase": "hero"}},
            {"name": "bat", "archetype": "Wolf", "layer": "cave"},
            {"name": "rock", "components": {"l.Body": {"armour": 1}}},
            {"name": "rock", "components": {"l.Body": {"armour": 2}}}
        ]})";
};

TEST_F(SceneEdits, WriteTheEditedFieldsAndLeaveWhatTheGameHasChanged) {
    set(named("hero"), "l.Body", "hp", "3");
    must(world().setResource("l.Sky", "hour", 5));
    trace();
    edit(R"("y": 7)", R"("y": 8)");
    edit("rain", "snow");
    EXPECT_EQ(trace(), Trace{"hero: changed at.y"});
    EXPECT_EQ(get(named("hero"), "l.Body"), R"({"at":{"x":102.0,"y":8.0},"hp":3,"armour":1})");
    EXPECT_EQ(host::toJson(must(world().getResource("l.Sky"))), R"({"weather":"snow","hour":5})");
    EXPECT_TRUE(contains(hostLog(), "den.json: 1 edited, 0 added, 0 removed"));
}

TEST_F(SceneEdits, ThatChangeNoValueChangeNothing) {
    const std::uint64_t hash = world().hash();
    edit(R"({"x": 100, "y": 7})", "{\"y\": 7.0, /* moved */\n\"x\": 1e2,}, \"hp\": 20");
    EXPECT_EQ(world().hash(), hash);
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(SceneEdits, GiveAFieldThatIsTakenOutItsDefault) {
    edit(R"(, "y": 7)", "");
    EXPECT_EQ(get(named("hero"), "l.Body", "at.y"), "0.0");
}

TEST_F(SceneEdits, OfAPrefabReachTheScenesActorsAndLaterSpawns) {
    const GraftActor stray = spawn("Wolf");
    edit(R"("hp": 30)", R"("hp": 35)");
    EXPECT_EQ(get(named("wolf"), "l.Body", "hp") + get(named("bat"), "l.Body", "hp"), "3535");
    EXPECT_EQ(get(stray, "l.Body", "hp"), "30");
    EXPECT_EQ(get(spawn("Wolf"), "l.Body", "hp"), "35");
}

TEST_F(SceneEdits, AddAndRemoveActorsAndTellLookAlikesApart) {
    const GraftActor wolf = named("wolf");
    edit(R"({"name": "rock", "components": {"l.Body": {"armour": 1}}},)",
         R"({"name": "cub", "archetype": "Wolf", "components": {"l.Chase": "w"}},)");
    EXPECT_EQ(trace(), (Trace{"cub: start", "rock: onDestroy"}));
    EXPECT_EQ(get(named("rock"), "l.Body"), R"({"at":{"x":2.0,"y":0.0},"hp":10,"armour":2})");
    EXPECT_EQ(get(named("cub"), "l.Chase", "target"), "\"" + host::formatHandle(wolf) + "\"");

    must(world().unloadScene(utf8Of(file())));
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(SceneEdits, AddAndRemoveComponentsInWhateverOrderTheyNeed) {
    edit(
        R"("hero", "archetype": "l.Beast", "components": {)",
        R"("hero", "archetype": "l.Beast", "components": {"l.Bite": {"damage": 4}, "l.Chase": "w", )");
    EXPECT_EQ(get(named("hero"), "l.Bite", "damage"), "4");
    edit(R"("l.Bite": {"damage": 4}, "l.Chase": "w", )", "");
    EXPECT_EQ(must(world().components(named("hero"))).size(), 1U);
}

TEST_F(SceneEdits, RenameSwitchAndMoveAnActorThatKeepsItsHandle) {
    const GraftActor wolf = named("wolf");
    edit(R"("name": "wolf")", R"("name": "warg", "active": false)");
    edit(R"(, "layer": "cave")", "");
    step();
    EXPECT_EQ(named("warg"), wolf);
    EXPECT_FALSE(world().find("wolf"));
    EXPECT_EQ(get(wolf, "l.Body", "at.x"), "2.0");
    EXPECT_EQ(trace(), Trace{"bat: start"});
}

TEST_F(SceneEdits, PresentALayer) {
    edit(R"("presented": false)", R"("presented": true)");
    EXPECT_EQ(trace(), Trace{"bat: start"});
}

TEST_F(SceneEdits, ReplaceAnActorWhoseArchetypeChangesAndMendReferencesToIt) {
    const GraftActor before = named("hero");
    edit(R"("hero", "archetype": "l.Beast")", R"("hero", "archetype": "l.Trap")");
    EXPECT_NE(named("hero"), before);
    EXPECT_EQ(get(named("wolf"), "l.Chase", "target"),
              "\"" + host::formatHandle(named("hero")) + "\"");
    EXPECT_EQ(world().count(), 5U);
}

TEST_F(SceneEdits, DoNotBringBackWhatTheGameHasDestroyed) {
    must(world().destroy(named("hero")));
    edit(R"("y": 7)", R"("y": 8)");
    EXPECT_FALSE(world().find("hero"));
    EXPECT_FALSE(contains(hostLog(), "does not exist"));
}

TEST_F(SceneEdits, WithAMistakeAreRefusedOnceAndTheMendedFileAppliesWhole) {
    const std::uint64_t hash = world().hash();
    edit(R"("y": 7}}}},)", R"("y": 8}}}}, {"name": "new", "archetype": "Wolfe"},)");
    runtime().applyChanges();
    EXPECT_EQ(hostLog(), "refused: " + utf8Of(file()) +
                             ":6: actors[1] (\"new\").archetype: there is no archetype \"Wolfe\" "
                             "(did you mean Wolf?)\n");
    EXPECT_EQ(world().hash(), hash);

    edit("Wolfe", "Wolf");
    EXPECT_EQ(trace(), (Trace{"new: start", "hero: changed at.y"}));
}

TEST_F(SceneEdits, WaitForTheEditorToFinishWriting) {
    std::ofstream editor(file());
    editor << "{\"actors\": [" << std::flush;
    runtime().applyChanges();
    editor << "]}" << std::flush;
    runtime().applyChanges();
    EXPECT_EQ(world().count(), 5U);
    editor.close();
    runtime().applyChanges();
    EXPECT_EQ(world().count(), 0U);
    EXPECT_FALSE(contains(hostLog(), "refused"));
}

TEST_F(SceneEdits, ThatNeedTheNextBuildApplyWhenItArrives) {
    edit(R"("name": "bat", "archetype": "Wolf")",
         R"("name": "bat", "archetype": "l.Animal", "components": {"l.Body": {"mana": 6}})");
    EXPECT_TRUE(contains(hostLog(), "refused"));
    install("level_v2", directory());
    EXPECT_TRUE(eventually(
        [&] { return runtime().applyChanges(), get(named("bat"), "l.Body", "mana") == "6"; }));
}

TEST_F(SceneEdits, OfAFieldThatOnlyTheNextBuildHasApplyWhenItArrives) {
    edit(R"("hp": 30)", R"("hp": 30, "mana": 6)");
    EXPECT_TRUE(contains(hostLog(), "there is no field \"mana\""));
    set(named("wolf"), "l.Body", "hp", "1");
    must(rebuild({"level_v2"}));
    runtime().applyChanges();
    EXPECT_EQ(get(named("wolf"), "l.Body", "mana") + get(named("wolf"), "l.Body", "hp"), "61");
}

TEST_F(SceneEdits, WriteAFieldThatIsSpelledOutAnewThoughItIsTheDefaultByNow) {
    must(rebuild({"level_v2"}));
    EXPECT_EQ(get(named("hero"), "l.Body", "armour"), "1");
    edit(R"("y": 7})", R"("y": 7}, "armour": 2)");
    EXPECT_EQ(get(named("hero"), "l.Body", "armour"), "2");
}

TEST_F(SceneEdits, NeverTakeAnEntryForOneWithAnotherId) {
    edit(R"("name": "rock")", R"("id": "first", "name": "rock")");
    must(world().destroy(named("rock")));
    edit(R"("id": "first")", R"("id": "second")");
    EXPECT_TRUE(world().find("rock"));
}

TEST_F(SceneEdits, CanBeAskedForWithAText) {
    std::string next = text();
    must(world().reloadSceneText(next.replace(next.find("rain"), 4, "mist"), utf8Of(file())));
    EXPECT_EQ(host::toJson(must(world().getResource("l.Sky", "weather"))), R"("mist")");
    must(world().reloadScene(utf8Of(file())));
    EXPECT_EQ(host::toJson(must(world().getResource("l.Sky", "weather"))), R"("rain")");
    EXPECT_TRUE(contains(outcome(world().reloadScene("other.json")), "unknown_scene"));
}

using Departures = TracerStage;

TEST_F(Departures, OfAnActorFromItsArchetypeAreLoadedAndEdited) {
    const auto level = [](const std::string& keys) {
        return R"({"actors": [{"name": "x", "archetype": "t.Preset")" + keys + "}]}";
    };
    must(world().loadSceneText(level(R"(, "disabled": ["t.B"], "without": ["t.A"])"), "level"));
    EXPECT_EQ(trace("x: "), (Trace{"x: B.awake", "x: created", "x: B.start", "x: B.onActivate"}));
    must(world().reloadSceneText(level(""), "level"));
    EXPECT_EQ(trace("onEnable"), (Trace{"x: A.onEnable", "x: B.onEnable"}));
    must(world().reloadSceneText(level(R"(, "disabled": ["t.A"], "without": ["t.B"])"), "level"));
    EXPECT_EQ(trace("onDisable"), (Trace{"x: B.onDisable", "x: A.onDisable"}));
    EXPECT_EQ(must(world().components(named("x"))), std::vector<std::string_view>{"t.A"});

    EXPECT_TRUE(contains(outcome(world().loadSceneText(level(R"(, "disabled": ["t.C"])"), "other")),
                         "disabled[0]: the actor has no t.C"));
}

}  // namespace
}  // namespace graft::test
