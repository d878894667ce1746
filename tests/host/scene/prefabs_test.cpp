// What a scene has beside its actors, and several scenes at once.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Prefabs : public Stage {
protected:
    Prefabs() {
        load({"level_v1"});
        must(add(R"({"prefabs": {
            "Alpha": {"archetype": "Wolf", "components": {"l.Body": {"at": {"y": 5}}, "l.Bite": {"damage": 9}}},
            "Wolf": {"archetype": "l.Beast", "components": {"l.Body": {"hp": 30}, "l.Chase": "bait"}}},
            "actors": [{"name": "bait"}, {"name": "leader", "archetype": "Alpha", "components": {"l.Body": {"hp": 40}}}]})"));
    }

    host::Status add(std::string_view json, std::string_view source = "den.json") {
        return world().loadSceneText(json, source, {.strict = true});
    }
};

TEST_F(Prefabs, LayTheirValuesBetweenTheArchetypesAndTheEntrys) {
    EXPECT_EQ(get(named("leader"), "l.Body"), R"({"at":{"x":0.0,"y":5.0},"hp":40,"armour":1})");
    EXPECT_EQ(get(named("leader"), "l.Chase", "target"), R"("#0:1")");
    EXPECT_EQ(get(named("leader"), "l.Bite", "damage"), "9");
}

TEST_F(Prefabs, StandWhereverAnArchetypeDoes) {
    const World view = viewOf("level");
    must(view.pool("Wolf").create({.size = 1}));
    must(add(
        R"({"player": "Wolf", "prefabs": {"Cub": {"archetype": "Wolf"}}, "actors": [{"name": "cub", "archetype": "Cub"}]})",
        "more.json"));
    step();
    const GraftActor spawned = view.spawn("Wolf").handle();
    for (const GraftActor wolf :
         {spawned, view.acquire("Wolf").handle(), view.clone(actor("level", spawned)).handle(),
          named("cub"), named("player")}) {
        EXPECT_EQ(get(wolf, "l.Body", "hp") + get(wolf, "l.Chase", "target"), R"(30"#0:1")");
    }
    EXPECT_EQ(must(world().count("Wolf")), 4U);
    EXPECT_EQ(must(world().count("l.Beast")), 6U);
    EXPECT_TRUE(contains(outcome(world().spawn({"Wolfe"})), "(did you mean Wolf?)"));
}

TEST_F(Prefabs, KeepWhatTheSceneGaveThroughAReloadAndFollowTheCodeInTheRest) {
    must(rebuild({"level_v2"}));
    const GraftActor wolf = spawn("Wolf");
    EXPECT_EQ(get(wolf, "l.Body"), R"({"at":{"x":0.0,"y":0.0},"hp":30,"armour":2,"mana":0})");
    EXPECT_EQ(get(wolf, "l.Hunt", "target"), R"("#0:1")");
}

TEST_F(Prefabs, ThatAreWrongAreRefusedWithTheirLine) {
    EXPECT_EQ(
        outcome(
            add("{\"prefabs\": {\"A\": {\"archetype\": \"B\"},\n\"B\": {\"archetype\": \"A\"}}}")),
        "over_limit: den.json:1: prefabs.A.archetype: its prefabs form a cycle, or a chain of more "
        "than 64");
    EXPECT_EQ(outcome(add("{\"prefabs\": {\n\"l.Beast\": {}}}")),
              "duplicate: den.json:2: prefabs.l.Beast: an archetype has that name");
    EXPECT_TRUE(contains(
        outcome(add(R"({"prefabs": {"Unused": {"components": {"l.Body": {"hp": "a"}}}}})")),
        "prefabs.Unused.components.l.Body.hp: expected a number"));
    EXPECT_TRUE(
        contains(outcome(add(R"({"prefabs": {"Fox": {}}, "actors": [{"archetype": "Fax"}]})")),
                 "(did you mean Fox?)"));
    EXPECT_FALSE(world().spawn({"Fox"}));
}

using AdditiveScenes = Prefabs;

TEST_F(AdditiveScenes, SetOnlyTheFieldsOfAResourceThatTheyName) {
    must(world().setResource("l.Sky", "hour", 3));
    EXPECT_FALSE(
        add(R"({"resources": {"l.Sky": {"weather": "hail"}}, "actors": [{"archetype": "none"}]})"));
    must(add(R"({"resources": {"l.Sky": {"weather": "rain"}}})"));
    EXPECT_EQ(host::toJson(must(world().getResource("l.Sky"))), R"({"weather":"rain","hour":3})");
    EXPECT_TRUE(contains(outcome(add(R"({"resources": {"l.Body": {}}})")),
                         "resources.l.Body: there is no resource \"l.Body\""));
}

TEST_F(AdditiveScenes, UnloadTheirOwnActorsAndPlayerAndNothingElse) {
    must(add(R"({"player": "Wolf", "actors": [{"name": "guest", "archetype": "Wolf"}]})",
             "more.json"));
    step();
    spawn("Wolf", "stray");
    trace();
    must(world().unloadScene("more.json"));
    EXPECT_EQ(trace(), (Trace{"guest: onDestroy", "player: onDestroy"}));
    EXPECT_EQ(world().count(), 3U);
    EXPECT_EQ(outcome(world().unloadScene("den.jso")),
              "unknown_scene: no scene \"den.jso\" is loaded (did you mean den.json?)");
}

TEST_F(AdditiveScenes, MayUseTheFormerNamesOfTypesAndArchetypes) {
    must(rebuild({"level_v2"}));
    must(add(
        R"({"actors": [{"name": "old", "archetype": "l.Beast", "components": {"l.Chase": {"seed": 4}}}]})"));
    EXPECT_EQ(get(named("old"), "l.Hunt", "seed"), "4");
}

TEST_F(AdditiveScenes, AreRefusedIfAComponentsOwnDecoderFails) {
    EXPECT_EQ(outcome(add("{\"actors\": [{\"components\": {\n\"l.Chase\": 7}}]}")),
              "bad_value: den.json:2: actors[0].components.l.Chase: decode of l.Chase failed: it "
              "read 7 as an actor");
    EXPECT_TRUE(contains(outcome(add(R"({"actors": [{"components": {"l.Chase": "who"}}]})")),
                         "no actor of the scene has the id or name \"who\""));
}

}  // namespace
}  // namespace graft::test
