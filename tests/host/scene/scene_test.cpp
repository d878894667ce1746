#include "support/stage.hpp"

namespace graft::test {
namespace {

class Scenes : public Stage {
protected:
    Scenes() { load({"game", "ticks"}); }

    /// The scene must be refused, and leave no trace.
    std::string refusalOf(std::string_view json, host::SceneOptions options = {}) {
        const std::uint64_t hash = world().hash();
        const host::Status status = world().loadSceneText(json, "level.json", options);
        EXPECT_EQ(world().hash(), hash);
        EXPECT_EQ(trace(), Trace{});
        return status ? "accepted" : status.error().message;
    }

    /// The same for one actor that follows a good one.
    std::string refusalOfActor(const std::string& actor) {
        return refusalOf(R"({"actors": [{"name": "ok", "id": "first", "archetype": "game.Hero"},)"
                         "\n" +
                         actor + "]}");
    }
};

TEST_F(Scenes, SetTheirValuesAndLeaveTheRestAtTheDefaults) {
    must(
        world().loadScene(GRAFT_SOURCE_DIR "/tests/fixtures/example/scene.json", {.strict = true}));
    EXPECT_EQ(trace(), (Trace{"hero: joined", "ghost: joined", "hero: ready"}));
    step(4);
    EXPECT_EQ(get(named("hero"), "game.Health"), R"({"hp":82.0,"title":"rookie","mood":"angry"})");
    EXPECT_EQ(get(named("ghost"), "game.Health", "hp"), "100.0");
}

TEST_F(Scenes, NeedNoKeyAtAll) {
    must(world().loadSceneText("{}", "empty"));
    scene(R"({}, {"components": {"game.Health": {"hitPoints": 5}}, "name": "old"})");
    EXPECT_EQ(world().count(), 2U);
    EXPECT_EQ(get(named("old"), "game.Health", "hp"), "5.0");
}

TEST_F(Scenes, ResolveReferencesByIdOrUniqueNameInEitherDirection) {
    scene(R"({"name": "a", "components": {"ticks.Meddler": {"victim": "second"}}},
             {"name": "twin"},
             {"name": "twin", "id": "second", "components": {"ticks.Meddler": {"victim": "a"}}})");
    EXPECT_EQ(get(named("a"), "ticks.Meddler", "victim"), R"("#2:1")");
    EXPECT_EQ(get(named("#2:1"), "ticks.Meddler", "victim"), R"("#0:1")");
}

TEST_F(Scenes, WarnOfUnknownKeysUnlessStrict) {
    const char* json = R"({"actors": [{"name": "x", "activ": true,
                                       "components": {"game.Health": {"titel": "a"}}}]})";
    const std::string first =
        R"(level.json:1: actors[0] ("x").activ: there is no such key (did you mean active?))";
    EXPECT_EQ(refusalOf(json, {.strict = true}), first);
    EXPECT_EQ(
        refusalOf(R"({"actors": [{"components": {"game.Health": {"h": 1}}}]})", {.strict = true}),
        "level.json:1: actors[0].components.game.Health.h: there is no field \"h\" (did you mean "
        "hp?)");

    must(world().loadSceneText(json, "level.json"));
    EXPECT_EQ(hostLog(), first +
                             "\nlevel.json:2: actors[0] (\"x\").components.game.Health.titel: "
                             "there is no field \"titel\" (did you mean title?)\n");
}

TEST_F(Scenes, ThatAreMalformedAreRefusedWithTheCause) {
    EXPECT_TRUE(refusalOf("{\n  \"actors\": [\n    {\"name\" \"x\"}]}")
                    .starts_with("level.json:3: syntax error"));
    const std::string ofNothing = refusalOf("");  // nlohmann/json 3.12 has other words for it.
    EXPECT_TRUE(contains(ofNothing, "unexpected end of input") ||
                contains(ofNothing, "an empty input"))
        << ofNothing;
    EXPECT_EQ(refusalOf(std::string(100'000, '[')),
              "level.json:1: it nests deeper than 512 levels");
    EXPECT_EQ(refusalOf("[]"), "level.json:1: expected an object, found a list of 0");
    EXPECT_EQ(refusalOf("null"), "level.json:1: expected an object, found null");
    EXPECT_EQ(refusalOf(R"({"actors": {}})"),
              "level.json:1: actors: expected a list, found an object");
    EXPECT_EQ(refusalOf(R"({"version": 3})"),
              "level.json:1: version: it is version 3, but this host reads up to version 2; use a "
              "newer Graft");
    EXPECT_EQ(refusalOf(R"({"version": "1"})"),
              R"(level.json:1: version: expected a number, found "1")");
    EXPECT_EQ(refusalOf(R"({"version": 0})"),
              "level.json:1: version: expected a version from 1, found 0");
    EXPECT_TRUE(
        contains(outcome(world().loadScene(directory() / "none.json")), "none.json: No such file"));
    EXPECT_TRUE(contains(outcome(world().loadScene(directory())), "Is a directory"));
}

TEST_F(Scenes, WithOneWrongActorCreateNone) {
    EXPECT_EQ(refusalOfActor("7"), "level.json:2: actors[1]: expected an object, found 7");
    EXPECT_EQ(refusalOfActor(R"({"name": "a", "name": "b"})"),
              "level.json:2: actors[1]: the key \"name\" is on line 2 already");
    EXPECT_EQ(refusalOfActor(R"({"active": "no"})"),
              "level.json:2: actors[1].active: expected true or false, found \"no\"");
    EXPECT_EQ(refusalOfActor(R"({"archetype": "Hero"})"),
              "level.json:2: actors[1].archetype: there is no archetype \"Hero\" (did you mean "
              "game.Hero?)");
    EXPECT_EQ(refusalOfActor(R"({"components": {"game.Hit": {}}})"),
              "level.json:2: actors[1].components.game.Hit: there is no component \"game.Hit\"");
    EXPECT_EQ(refusalOfActor(R"({"components": {"game.Health": {"mood": "sad"}}})"),
              "level.json:2: actors[1].components.game.Health.mood: expected one of calm, angry, "
              "found \"sad\"");
    EXPECT_EQ(refusalOfActor(R"({"components": {"game.Regen": {}}})"),
              "level.json:2: actors[1].components.game.Regen: game.Regen requires game.Health, "
              "which the actor lacks");
    EXPECT_EQ(refusalOfActor(R"({"id": "first"})"),
              "level.json:2: actors[1].id: actors[0] has the id \"first\" too");
    EXPECT_TRUE(contains(refusalOfActor(R"({"components": {"ticks.Meddler": {"victim": "who"}}})"),
                         "ticks.Meddler.victim: no actor of the scene has the id or name \"who\""));
    EXPECT_TRUE(contains(
        refusalOfActor(R"({"name": "ok", "components": {"ticks.Meddler": {"victim": "ok"}}})"),
        "several actors are named \"ok\""));
    // Not even a handle has been used up.
    EXPECT_EQ(host::formatHandle(spawn("")), "#0:1");
}

}  // namespace
}  // namespace graft::test
