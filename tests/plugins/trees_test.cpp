// Prefabs and entries with children.
#include "plugins/tree_stage.hpp"

namespace graft::test {
namespace {

using Trees = TreeStage;

TEST_F(Trees, EachInstanceGetsItsOwnChildrenInItsOwnLayer) {
    ASSERT_EQ(load(textOf(R"({"name": "a", "archetype": "turret", "layer": "roof",
                              "components": {"core.Transform": {"position": {"x": 4}}}},
                             {"name": "b", "archetype": "turret"})")),
              "ok");
    EXPECT_EQ(shapeOf(at("a")), "a(head(barrel))");
    EXPECT_TRUE(isTurret(at("a")));
    EXPECT_TRUE(isTurret(at("b")));
    EXPECT_EQ(at("a/head/barrel").layer(), "roof");
    EXPECT_EQ(at("b/head/barrel").layer(), "");
    EXPECT_TRUE(isNear(at("a/head/barrel").get<core::Parent>()->world.position, {4, 1, 0}));
    must(world().setPresented("roof", false));
    EXPECT_FALSE(at("a/head/barrel").live());
    must(world().unloadScene("level"));
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Trees, AnInstanceOverridesRemovesAndAddsChildren) {
    ASSERT_EQ(load(textOf(R"(
        {"name": "a", "archetype": "turret", "children": [
            {"id": "head", "components": {"w.Stats": {"level": 3}}, "children": [
                {"id": "barrel", "removed": true}, {"name": "flag", "archetype": "w.Dummy"}]}]},
        {"name": "b", "archetype": "turret", "children": [{"name": "head", "active": false}]},
        {"name": "c", "components": {"w.Stats": {"rival": "b/head/barrel"}}},
        {"name": "d", "components": {"w.Stats": {"rival": "flag"}}})")),
              "ok");
    EXPECT_EQ(shapeOf(at("a")), "a(head(flag))");
    EXPECT_EQ(field(at("a/head"), "hp") + field(at("a/head"), "level"), "5.03");
    EXPECT_EQ(field(at("a"), "rival"), "null");
    EXPECT_EQ(shapeOf(at("b")), "b(head(barrel))");
    EXPECT_FALSE(at("b/head").active());
    EXPECT_EQ(rivalOf(at("c")), at("b/head/barrel"));
    EXPECT_EQ(rivalOf(at("d")), at("a/head/flag"));
}

TEST_F(Trees, PrefabsNestAndDeriveAndKeepTheirIdsApart) {
    const std::string prefabs = std::string(turretPrefab) + R"(,
        "heavy": {"archetype": "turret", "children": [{"id": "head", "components": {"w.Stats": {"hp": 50}}}]},
        "tank": {"components": {"w.Stats": {"rival": "right/head"}}, "children": [
            {"name": "left", "archetype": "turret"}, {"name": "right", "archetype": "heavy"}]})";
    ASSERT_EQ(load(textOf(R"({"name": "placed", "archetype": "tank"})", prefabs)), "ok");
    engine().spawn({.archetype = "tank", .name = "spawned"});
    for (const std::string tank : {"placed", "spawned"}) {
        EXPECT_EQ(shapeOf(at(tank)), tank + "(left(head(barrel)) right(head(barrel)))");
        EXPECT_TRUE(isTurret(at(tank + "/left")));
        EXPECT_TRUE(isTurret(at(tank + "/right")));
        EXPECT_EQ(rivalOf(at(tank)), at(tank + "/right/head"));
        EXPECT_EQ(field(at(tank + "/left/head"), "hp"), "5.0");
        EXPECT_EQ(field(at(tank + "/right/head"), "hp"), "50.0");
    }
    EXPECT_EQ(must(world().count("heavy")), 2U);
    EXPECT_EQ(host::Survey(world()).names().archetypes,
              (Trace{"heavy", "tank", "turret", "w.Dummy"}));
}

TEST_F(Trees, SpawningBuildingPoolingAndCloningMakeTheWholeTree) {
    ASSERT_EQ(load(textOf("")), "ok");
    const Actor spawned = engine().spawn({.archetype = "turret", .layer = "roof"});
    EXPECT_TRUE(isTurret(spawned));
    EXPECT_TRUE(isTurret(engine().build({.archetype = "turret"}).commit()));

    set(childOf(spawned, "head").handle(), "w.Stats", "hp", "2");
    const Actor copy = engine().clone(spawned, {.layer = "yard"});
    EXPECT_TRUE(isTurret(copy));
    EXPECT_TRUE(isTurret(spawned));
    EXPECT_EQ(field(childOf(copy, "head"), "hp"), "2.0");
    EXPECT_EQ(childOf(copy, "head").layer(), "yard");

    must(engine().pool("turret").create({.size = 1}));
    for (int life = 0; life < 2; ++life) {
        const Actor pooled = engine().acquire("turret");
        EXPECT_TRUE(isTurret(pooled));
        EXPECT_EQ(world().count(), 12U);
        must(pooled.destroy());
        EXPECT_EQ(world().count(), 9U);
    }
}

TEST_F(Trees, ACloneTakesTheChildrenThatPlainWritesHaveGiven) {
    const Actor parent = make("parent", core::Transform{});
    const Actor child = make("child", core::Transform{}, core::Parent{});
    EXPECT_EQ(shapeOf(engine().clone(parent, {.name = "early"})), "early");
    frames();
    child.get<core::Parent>()->actor = parent;
    EXPECT_EQ(shapeOf(engine().clone(parent, {.name = "late"})), "late(child)");
}

TEST_F(Trees, DestroyReturnsWithTheDescendantsTornDown) {
    ASSERT_EQ(load(textOf(R"({"name": "a", "archetype": "turret"})")), "ok");
    const Actor barrel = at("a/head/barrel");
    must(at("a").destroy());
    EXPECT_EQ(trace(), Trace{"barrel: onDestroy"});
    EXPECT_EQ(barrel.name(), "");
}

TEST_F(Trees, ASpawnIsAllOrNothingAndASceneLosesOnlyTheBranch) {
    ASSERT_EQ(load(textOf("")), "ok");
    engine().onCreating([](Actor actor) { return actor.name() != "head" || actor.refuse("no"); });
    EXPECT_FALSE(engine().spawn("turret"));
    EXPECT_EQ(outcome(engine().lastFailure()), "vetoed: an observer has vetoed the actor head: no");
    EXPECT_EQ(world().count(), 0U);
    EXPECT_EQ(load(textOf(R"({"name": "a", "archetype": "turret"})"), "second"), "ok");
    EXPECT_EQ(world().count(), 1U);
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(Trees, APrefabOutlastsItsSceneASaveAndAReload) {
    ASSERT_EQ(load(textOf("")), "ok");
    must(world().unloadScene("level"));
    for (const host::SaveFormat format : {host::SaveFormat::json, host::SaveFormat::snapshot}) {
        const std::uint64_t before = world().hash();
        restore(format);
        EXPECT_EQ(world().hash(), before);
        reload("witness");
        EXPECT_TRUE(isTurret(engine().spawn("turret")));
    }
    ASSERT_EQ(load(R"({"actors": [{"name": "a", "archetype": "turret", "children": [
                      {"id": "head", "components": {"w.Stats": {"level": 7}}}]}]})"),
              "ok");
    EXPECT_TRUE(isTurret(at("a")));
    EXPECT_EQ(field(at("a/head"), "hp") + field(at("a/head"), "level"), "5.07");
}

TEST_F(Trees, WhatAnAbsentPluginIsGivenStaysInsideEachInstance) {
    must(runtime().unload("witness"));
    must(world().loadSceneText(textOf(R"({"name": "a", "archetype": "turret"},
                                         {"name": "b", "archetype": "turret"})"),
                               "level"));
    must(runtime().load("witness"));
    EXPECT_TRUE(isTurret(at("a")));
    EXPECT_TRUE(isTurret(at("b")));
    EXPECT_TRUE(isTurret(engine().spawn("turret")));
}

TEST_F(Trees, AMistakeRefusesTheSceneWithItsCause) {
    const auto refusal = [&](std::string_view actors, std::string_view prefabs = turretPrefab) {
        return load(textOf(actors, prefabs));
    };
    EXPECT_TRUE(contains(refusal("", R"("p": {"children": [{"archetype": "p"}]})"),
                         "the prefab p contains itself"));
    EXPECT_TRUE(
        contains(refusal("", R"("p": {"children": [{"id": "x"}, {"children": [{"id": "x"}]}]})"),
                 "two of its actors have the id \"x\""));
    EXPECT_TRUE(contains(refusal(R"({"id": "x"}, {"children": [{"id": "x"}]})"),
                         "another actor of the scene has the id \"x\""));
    EXPECT_TRUE(contains(
        refusal(R"({"archetype": "turret", "children": [{"id": "head", "archetype": "turret"}]})"),
        "keeps its archetype"));
    EXPECT_TRUE(contains(
        refusal(
            R"({"name": "a", "archetype": "turret"}, {"components": {"w.Stats": {"rival": "a/hed"}}})"),
        R"("a" has no child "hed")"));
    EXPECT_TRUE(contains(refusal(R"({"children": [{"components": {"w.Stats": {"hp": "x"}}}]})"),
                         "actors[0].children[0].components.w.Stats.hp"));

    std::string doubling = R"("p0": {})";
    for (int level = 1; level < 40; ++level) {
        const std::string child = R"({"archetype": "p)" + std::to_string(level - 1) + "\"}";
        doubling.append(", \"p").append(std::to_string(level)).append(R"(": {"children": [)");
        doubling.append(child).append(", ").append(child).append("]}");
    }
    EXPECT_TRUE(contains(refusal("", doubling), "more than 4096 actors"));
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Trees, ChildrenNestAHundredDeep) {
    const auto chain = [](int levels) {
        std::string entry = R"({"name": "last"})";
        for (int level = 0; level < levels; ++level) {
            entry.insert(0, R"({"children": [)").append("]}");
        }
        return textOf(entry, "");
    };
    EXPECT_TRUE(contains(load(chain(101)), "children nest at most 100 deep"));
    ASSERT_EQ(load(chain(100)), "ok");
    EXPECT_EQ(world().count(), 101U);
}

TEST_F(Trees, AnElementIsOverriddenByItsIndexAndAWholeListSaysWhatItResets) {
    const std::string chest =
        R"("chest": {"components": {"w.Stats": {"bag": [{"name": "gem", "weight": 1}, {"name": "key"}]}}})";
    ASSERT_EQ(load(textOf(R"({"name": "a", "archetype": "chest",
                              "components": {"w.Stats": {"bag": {"0": {"weight": 3}}}}})",
                          chest)),
              "ok");
    EXPECT_EQ(field(at("a"), "bag"),
              R"([{"name":"gem","weight":3.0},{"name":"key","weight":0.0}])");
    EXPECT_EQ(hostLog(), "");

    ASSERT_EQ(load(textOf(R"({"name": "b", "archetype": "chest",
                              "components": {"w.Stats": {"bag": [{"weight": 3}]}}})",
                          chest)),
              "ok");
    EXPECT_EQ(field(at("b"), "bag"), R"([{"name":"","weight":3.0}])");
    EXPECT_TRUE(contains(hostLog(), R"(replaces the prefab's list, and so resets [0].name to "")"));
    EXPECT_TRUE(contains(
        load(textOf(R"({"archetype": "chest", "components": {"w.Stats": {"bag": {"2": {}}}}})",
                    chest)),
        R"(there is no element "2" to change, since the list has 2)"));
}

}  // namespace
}  // namespace graft::test
