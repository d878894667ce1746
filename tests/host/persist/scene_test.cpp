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
        return refusalOf(
            R"({"actors": [{"name": "ok", "id": "first", "archetype": "game.Hero"}, )" + actor +
            "]}");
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

TEST_F(Scenes, MayHaveAByteOrderMarkCommentsAndWindowsLineEnds) {
    must(world().loadSceneText(
        "\xEF\xBB\xBF{ // a level\r\n\"actors\": [{\"name\": \"勇者\"}] /* done */}\r\n", "a"));
    EXPECT_TRUE(world().find("勇者"));
}

TEST_F(Scenes, ResolveReferencesByIdOrUniqueNameInEitherDirection) {
    scene(R"({"name": "a", "components": {"ticks.Meddler": {"victim": "second"}}},
             {"name": "twin"},
             {"name": "twin", "id": "second", "components": {"ticks.Meddler": {"victim": "a"}}})");
    EXPECT_EQ(get(named("a"), "ticks.Meddler", "victim"), R"("#2:1")");
    EXPECT_EQ(get(named("#2:1"), "ticks.Meddler", "victim"), R"("#0:1")");
}

TEST_F(Scenes, WarnOfUnknownKeysUnlessStrict) {
    const char* json =
        R"({"actors": [{"name": "x", "activ": true, "components": {"game.Health": {"titel": "a"}}}]})";
    EXPECT_EQ(refusalOf(json, {.strict = true}),
              "level.json: actors[0] (\"x\"): there is no key \"activ\" (did you mean active?)");
    EXPECT_EQ(
        refusalOf(R"({"actors": [{"components": {"game.Health": {"h": 1}}}]})", {.strict = true}),
        "level.json: actors[0]: game.Health: there is no field \"h\" (did you mean hp?)");

    must(world().loadSceneText(json, "level.json"));
    EXPECT_EQ(hostLog(),
              "level.json: actors[0] (\"x\"): there is no key \"activ\" (did you mean active?)\n"
              "level.json: actors[0] (\"x\"): game.Health: there is no field \"titel\" (did you "
              "mean title?)\n");
}

TEST_F(Scenes, ThatAreMalformedAreRefusedWithTheCause) {
    EXPECT_TRUE(contains(refusalOf("{\n  \"actors\": [\n    {\"name\" \"x\"}]}"),
                         "level.json: parse error at line 3"));
    EXPECT_TRUE(contains(refusalOf(""), "unexpected end of input"));
    EXPECT_TRUE(contains(refusalOf(std::string("{\0}\0", 4)), "save it as UTF-8"));
    EXPECT_EQ(refusalOf(std::string(100'000, '[')), "level.json: it nests deeper than 128 levels");
    EXPECT_EQ(refusalOf("[]"), "level.json: expected an object, found a list of 0");
    EXPECT_EQ(refusalOf(R"({"actors": {}})"),
              "level.json: \"actors\" must be a list, not an object");
    EXPECT_EQ(refusalOf(R"({"version": 2})"),
              "level.json: its version is 2, but this host reads version 1");
    EXPECT_EQ(refusalOf(R"({"version": "1"})"),
              R"(level.json: "version" must be a number, not "1")");
    EXPECT_EQ(refusalOf(R"({"prefabs": {}})"),
              "level.json: this host does not support \"prefabs\"");
    EXPECT_TRUE(
        contains(outcome(world().loadScene(directory() / "none.json")), "none.json: No such file"));
    EXPECT_TRUE(contains(outcome(world().loadScene(directory())), "Is a directory"));
}

TEST_F(Scenes, WithOneWrongActorCreateNone) {
    EXPECT_EQ(refusalOfActor("7"), "level.json: actors[1]: expected an object, found 7");
    EXPECT_EQ(refusalOfActor(R"({"name": "a", "name": "b"})"),
              "level.json: actors[1]: the key \"name\" appears twice");
    EXPECT_EQ(refusalOfActor(R"({"active": "no"})"),
              "level.json: actors[1]: \"active\" must be true or false, not \"no\"");
    EXPECT_EQ(refusalOfActor(R"({"archetype": "Hero"})"),
              "level.json: actors[1]: there is no archetype \"Hero\" (did you mean game.Hero?)");
    EXPECT_EQ(refusalOfActor(R"({"components": {"game.Hit": {}}})"),
              "level.json: actors[1]: there is no component \"game.Hit\"");
    EXPECT_EQ(
        refusalOfActor(R"({"components": {"game.Health": {"mood": "sad"}}})"),
        "level.json: actors[1]: game.Health.mood: expected one of calm, angry, found \"sad\"");
    EXPECT_EQ(refusalOfActor(R"({"components": {"game.Regen": {}}})"),
              "level.json: actors[1]: game.Regen requires game.Health, which the actor lacks");
    EXPECT_EQ(refusalOfActor(R"({"id": "first"})"),
              "level.json: actors[1]: another actor has the id \"first\"");
    EXPECT_TRUE(contains(refusalOfActor(R"({"components": {"ticks.Meddler": {"victim": "who"}}})"),
                         "ticks.Meddler.victim: no actor of the scene has the id or name \"who\""));
    EXPECT_TRUE(contains(
        refusalOfActor(R"({"name": "ok", "components": {"ticks.Meddler": {"victim": "ok"}}})"),
        "several actors are named \"ok\""));
}

}  // namespace
}  // namespace graft::test
