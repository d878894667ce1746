// Editing a scene with children while it runs.
#include "plugins/tree_stage.hpp"

namespace graft::test {
namespace {

class TreeEdits : public TreeStage {
protected:
    static std::string turretWith(std::string_view before, std::string_view after) {
        std::string text(turretPrefab);
        return text.replace(text.find(before), before.size(), after);
    }

    static constexpr std::string_view two = R"({"name": "a", "archetype": "turret"},
        {"name": "b", "archetype": "turret", "children": [{"id": "head", "components": {"w.Stats": {"hp": 9}}}]})";
};

TEST_F(TreeEdits, AValueOfAPrefabsChildReachesEachInstanceThatDoesNotOverrideIt) {
    ASSERT_EQ(load(textOf(two)), "ok");
    const Actor head = at("a/head");
    set(head.handle(), "w.Stats", "level", "4");
    edit(textOf(two, turretWith(R"("hp": 5)", R"("hp": 6)")));
    EXPECT_EQ(at("a/head"), head);
    EXPECT_EQ(field(head, "hp") + field(head, "level"), "6.04");
    EXPECT_EQ(field(at("b/head"), "hp"), "9.0");
    EXPECT_EQ(field(childOf(engine().spawn("turret"), "head"), "hp"), "6.0");
    EXPECT_TRUE(isTurret(at("a")));
}

TEST_F(TreeEdits, ChildrenComeAndGoAndTheOthersStay) {
    ASSERT_EQ(load(textOf(two, turretPrefab, R"("player": "turret",)")), "ok");
    must(world().addPeer(7));
    frames();
    const Actor barrel = at("a/head/barrel");
    const std::string lit = turretWith(R"("children": [{"id": "head")",
                                       R"("children": [{"name": "lamp"}, {"id": "head")");
    edit(textOf(two, lit, R"("player": "turret",)"));
    for (const std::string name : {"a", "b", "player", "player-7"}) {
        EXPECT_EQ(shapeOf(at(name)), name + "(head(barrel) lamp)");
        EXPECT_TRUE(isTurret(at(name)));
    }
    EXPECT_EQ(at("player-7/lamp").peer(), 7U);
    edit(textOf(two, turretPrefab, R"("player": "turret",)"));
    EXPECT_EQ(world().count(), 12U);
    EXPECT_EQ(at("a/head/barrel"), barrel);
}

TEST_F(TreeEdits, AChildThatTheGameHasDestroyedStaysDead) {
    ASSERT_EQ(load(textOf(two)), "ok");
    must(at("a/head").destroy());
    edit(textOf(two, turretWith(R"({"id": "barrel")", R"({"name": "sight"}, {"id": "barrel")")));
    EXPECT_EQ(shapeOf(at("a")), "a");
    EXPECT_EQ(shapeOf(at("b")), "b(head(barrel sight))");
    EXPECT_EQ(world().count(), 5U);
}

TEST_F(TreeEdits, ChildrenWithNoNameAreToldApartByTheirValues) {
    const auto group = [](std::string_view first, std::string_view layer) {
        return textOf(std::string(R"({"name": "g", "layer": ")")
                          .append(layer)
                          .append(R"(", "children": [)")
                          .append(first)
                          .append(R"({"components": {"w.Stats": {"hp": 2}}}]})"),
                      "");
    };
    ASSERT_EQ(load(group("", "")), "ok");
    const Actor kept = core::childrenOf(at("g")).front();
    edit(group(R"({"components": {"w.Stats": {"hp": 1}}},)", "roof"));
    EXPECT_EQ(field(kept, "hp"), "2.0");
    ASSERT_EQ(at("g").children(), 2U);
    for (const Actor child : core::childrenOf(at("g"))) {
        EXPECT_EQ(child.layer(), "roof");
    }
}

TEST_F(TreeEdits, ARefusedEditChangesNothingAndAnEditIsRewoundAndReplayed) {
    ASSERT_EQ(load(textOf(two)), "ok");
    must(world().keepHistory());
    frames(2);
    const std::uint64_t before = world().hash();
    const std::string lit =
        turretWith(R"({"id": "barrel")", R"({"name": "sight"}, {"id": "barrel")");
    EXPECT_FALSE(world().reloadSceneText(
        textOf(std::string(two) + R"(, {"archetype": "w.Nope"})", lit), "level"));
    EXPECT_EQ(world().hash(), before);
    edit(textOf(two, lit));
    frames(2);
    const std::uint64_t after = world().hash();
    must(world().rewind(3));
    EXPECT_EQ(shapeOf(at("a")), "a(head(barrel))");
    EXPECT_FALSE(must(world().replay()).difference);
    EXPECT_EQ(world().hash(), after);
}

}  // namespace
}  // namespace graft::test
