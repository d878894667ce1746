// The C++ that teams write, through reloads, saves and rewinds.
#include "support/stage.hpp"

#include <graft/host/json.hpp>
#include <graft/host/survey.hpp>

namespace graft::test {
namespace {

using host::SaveFormat;
using ParkedList = std::vector<host::Parked>;

class Everyday : public Stage {
protected:
    Everyday() { load({"everyday_v1"}); }

    GraftActor filledBag() {
        scene(
            R"({"name": "a"}, {"name": "b"}, {"name": "bag", "archetype": "e.Bag", "components": {"e.Standard": {
            "pair": [7, "seven"], "cooldown": "1.5 min", "boxed": 4, "seen": ["b", "a"], "threat": [["b", 0.5]],
            "marks": [[["a", 2], true]], "log": [[2, "z"], [1, "y"], [2, "x"]], "rolls": [6, 1, 6],
            "path": [3, 1, 2], "trail": [3, 1, 2], "orders": [5, 6, 7], "states": [1, 2], "urgent": [1, 9, 4],
            "born": 86400}}})");
        return named("bag");
    }

    void poke(GraftActor actor) {
        must(world().send(actor, "e.Poke"));
        step();
    }

    std::string trySet(GraftActor actor, std::string_view type, std::string_view path,
                       std::string_view json) {
        return outcome(world().set(actor, type, path, must(host::parseJson(json))));
    }

    void expectSavesToKeepAll() {
        const std::uint64_t hash = world().hash();
        for (const SaveFormat format : {SaveFormat::json, SaveFormat::snapshot}) {
            const std::string save = must(world().saveBytes(format));
            must(world().openBytes(save, "save"));
            EXPECT_EQ(world().hash(), hash);
            EXPECT_EQ(must(world().saveBytes(format)), save);
        }
    }
};

constexpr std::string_view unchangedKinds =
    R"("seen":["#0:1","#1:1"],"threat":[["#1:1",0.5]],"marks":[[{"first":"#0:1","second":2},true]],)"
    R"("log":[[1,"y"],[2,"z"],[2,"x"]],"rolls":[1,6,6],"path":[3,1,2],"trail":[3,1,2],)"
    R"("orders":[5,6,7],"states":[1,2],"urgent":[9,1,4],"born":86400})";

TEST_F(Everyday, StandardTypesAreFieldsWithNoAdapter) {
    const GraftActor bag = filledBag();
    EXPECT_EQ(get(bag, "e.Standard"),
              R"({"pair":{"first":7,"second":"seven"},"tags":["b","a"],"scores":{"ann":3},)"
              R"("bits":[true,false,true],"cooldown":90,"fade":0.1,"delay":3000,"boxed":4,)" +
                  std::string(unchangedKinds));
    expectSavesToKeepAll();
    poke(bag);
    EXPECT_EQ(trace(), Trace{"bag: next 5, top 2, most urgent 9"});
}

TEST_F(Everyday, StandardTypesBecomeTheirKinAndTimesChangeTheirUnit) {
    const GraftActor bag = filledBag();
    const std::string save = must(world().saveBytes(SaveFormat::json));
    const std::string expected =
        R"({"pair":{"first":7,"second":"seven","third":false},"tags":["a","b"],"scores":[["ann",3]],)"
        R"("bits":[true,false,true,false],"cooldown":90000,"fade":100,"delay":3,"boxed":4,)" +
        std::string(unchangedKinds);
    must(rebuild({"everyday_v2"}));
    EXPECT_EQ(get(bag, "e.Standard"), expected);
    EXPECT_TRUE(
        contains(hostLog(), "cooldown converted from duration<int64,s> to duration<int64,ms>"));
    must(world().openBytes(save, "save"));
    EXPECT_EQ(get(bag, "e.Standard"), expected);
}

TEST_F(Everyday, AReloadThatWouldRoundATimeOrMergeElementsIsRefused) {
    const GraftActor bag = filledBag();
    set(bag, "e.Standard", "delay", "1500");
    EXPECT_TRUE(contains(outcome(rebuild({"everyday_v2"})),
                         "delay: 1500 ms does not fit in duration<int64,s>"));
    set(bag, "e.Standard", "", R"({"delay": "2 s", "tags": ["a", "a"]})");
    EXPECT_TRUE(contains(outcome(runtime().reload()), R"(tags: the element "a" equals another)"));
    EXPECT_EQ(get(bag, "e.Standard", "delay"), "2000");
}

TEST_F(Everyday, AWrongValueIsNamedAndChangesNothing) {
    const GraftActor bag = filledBag();
    const std::uint64_t hash = world().hash();
    for (const char* time :
         {R"("1 ms")", R"("2")", R"("2 weeks")", R"("1e30 s")", R"("nan s")", "0.5"}) {
        EXPECT_TRUE(contains(trySet(bag, "e.Standard", "cooldown", time), "duration<int64,s>"))
            << time;
    }
    EXPECT_TRUE(
        contains(trySet(bag, "e.Standard", "pair", "[1]"), "expected an object, or a list of 2"));
    EXPECT_TRUE(contains(trySet(bag, "e.Standard", "seen", "[null, null]"), "equals another"));
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(Everyday, AllOfThemAreParkedAndRewound) {
    const GraftActor bag = filledBag();
    const std::string before = get(bag, "e.Standard");
    must(runtime().unload("everyday"));
    expectSavesToKeepAll();
    must(runtime().load("everyday"));
    EXPECT_EQ(get(bag, "e.Standard"), before);

    must(world().keepHistory());
    step();
    poke(bag);
    EXPECT_EQ(get(bag, "e.Standard", "orders"), "[6,7]");
    must(world().rewind(2));
    EXPECT_EQ(get(bag, "e.Standard"), before);
    EXPECT_FALSE(must(world().replay()).difference);
}

TEST_F(Everyday, ADerivedClassHasItsBasesHooksAndPrivateMembersAndAFieldMayMoveBetweenThem) {
    const GraftActor boss = spawn("e.Boss", "boss");
    set(boss, "e.Officer", "", R"({"level": 7, "isReady": true, "rank": 2})");
    step();
    EXPECT_EQ(trace(), Trace{"boss: the base starts"});
    must(rebuild({"everyday_v2"}));
    step();
    EXPECT_EQ(get(boss, "e.Officer"), R"({"level":7,"isReady":true,"rank":2})");
    // The second income is by the new build's virtual function.
    EXPECT_EQ(get(boss, "e.Mine"), R"({"gold_":30,"depth_":10})");
}

TEST_F(Everyday, AnAggregateListsItselfAsAListByHandWould) {
    const GraftActor cart = spawn("e.Cart");
    const host::Schema found = must(host::Survey(world()).schemaOf("e.Awkward"));
    EXPECT_EQ(found.names, (Trace{"slots", "at", "goal", "cache", "reads", "größe"}));
    EXPECT_EQ(get(cart, "e.Engine", "gear"), "2");

    const host::Report report = must(rebuild({"everyday_v2"}));
    const host::Schema listed = must(host::Survey(world()).schemaOf("e.Awkward"));
    EXPECT_EQ(listed.names, found.names);
    EXPECT_EQ(listed.defaults, found.defaults);
    for (const host::Report::TypeChange& type : report.types) {
        for (const host::Report::FieldChange& field : type.fields) {
            EXPECT_TRUE(type.name != "e.Awkward" ||
                        field.fate == host::Report::FieldChange::Fate::kept);
        }
    }
}

TEST_F(Everyday, AWriteToAMutableFieldInAConstHookCountsAsAChange) {
    const GraftActor cart = spawn("e.Cart");
    step(2);
    const Moment before = host::Survey(world()).now();
    step(2);
    EXPECT_EQ(get(cart, "e.Awkward", "reads"), "4");
    EXPECT_EQ(host::Survey(world()).changedSince("e.Awkward", before), std::vector{cart});
    EXPECT_TRUE(host::Survey(world()).changedSince("e.Engine", before).empty());
}

TEST_F(Everyday, AComponentThatCannotBeCopiedInCppIsCopiedDeeply) {
    const GraftActor dragon = spawn("e.Dragon");
    set(dragon, "e.Hoard", "", R"({"names": ["gold", null], "numbers": [1], "weights": [0.5, 2]})");
    poke(dragon);
    EXPECT_EQ(get(dragon, "e.Hoard", "names"), R"(["gold!",null])");
    const std::string twin = R"({"names":["gold",null],"numbers":[1],"weights":[0.5,2.0]})";
    EXPECT_EQ(get(named("twin"), "e.Hoard"), twin);
    must(world().destroy(dragon));
    step();
    must(rebuild({"everyday_v2"}));
    EXPECT_EQ(get(named("twin"), "e.Hoard"), twin);
}

TEST_F(Everyday, AFieldOfATreeIsParkedAtEveryDepthAndReturnsToItsNode) {
    const GraftActor tree = spawn("e.Tree");
    set(tree, "e.Node", "",
        R"({"weight": 1, "next": {"weight": 2, "next": {"weight": 3}}, "children": [
        {"name": "a", "weight": 4, "children": [{"name": "b", "weight": 5}, {"name": "c", "weight": 6}]},
        {"name": "d", "weight": 7, "next": {"weight": 8}}]})");
    const std::string before = get(tree, "e.Node");
    must(rebuild({"everyday_v2"}));
    EXPECT_FALSE(contains(get(tree, "e.Node"), "weight"));
    EXPECT_EQ(must(world().parked()).size(), 6U);
    expectSavesToKeepAll();
    must(rebuild({"everyday_v1"}));
    EXPECT_EQ(get(tree, "e.Node"), before);
    EXPECT_EQ(must(world().parked()), ParkedList{});
}

TEST_F(Everyday, ATreeMayBeSetToItsOwnSubtree) {
    const GraftActor tree = spawn("e.Tree");
    set(tree, "e.Node", "next",
        R"({"name": "heir", "children": [{"weight": 5}], "next": {"name": "last"}})");
    const std::string subtree = get(tree, "e.Node", "next");
    poke(tree);
    EXPECT_EQ(get(tree, "e.Node"), subtree);
}

TEST_F(Everyday, AChainOfTheStatedDepthIsSavedAlsoWithAFieldParked) {
    const auto chainOf = [](int length) {
        std::string json = "null";
        for (int i = 0; i < length; ++i) {
            json.insert(0, R"({"weight": )" + std::to_string(i) + R"(, "next": )").append("}");
        }
        return json;
    };
    const GraftActor tree = spawn("e.Tree");
    EXPECT_TRUE(
        contains(trySet(tree, "e.Node", "", chainOf(98)), "more than 96 objects and lists deep"));
    set(tree, "e.Node", "", chainOf(96));
    const std::string before = get(tree, "e.Node");
    must(rebuild({"everyday_v2"}));
    expectSavesToKeepAll();
    must(rebuild({"everyday_v1"}));
    EXPECT_EQ(get(tree, "e.Node"), before);
}

TEST_F(Everyday, AChainThatTheGameHasMadeTooDeepRefusesSavesAndReloadsUntilForced) {
    const GraftActor tree = spawn("e.Tree");
    poke(tree);
    constexpr std::string_view cause = "a value of e.Node lies more than 96 objects and lists deep";
    EXPECT_TRUE(contains(outcome(world().saveBytes(SaveFormat::json)), cause));
    EXPECT_TRUE(contains(outcome(rebuild({"everyday_v2"})), cause));
    must(runtime().reload({}, host::Force::yes));
    EXPECT_EQ(get(tree, "e.Node", "next"), "null");
}

TEST_F(Everyday, ToolsLearnAFieldsDescriptionRangeAndUnit) {
    const host::Survey survey(world());
    const host::Schema speed = must(survey.schemaOf("e.Engine")).part(0);
    EXPECT_EQ(speed.description, "How fast it goes, at 100%");
    EXPECT_EQ(speed.range, (host::Schema::Range{0, 10}));
    EXPECT_EQ(speed.unit, "m/s");
    EXPECT_EQ(must(survey.schemaOf("e.Standard")).part(6).unit, "ms");

    const host::Schema child = must(survey.schemaOf("e.Node")).part(2).parts[0];
    EXPECT_TRUE(child.parts.empty());
    EXPECT_EQ(child.repeats().part(2).element().names,
              (Trace{"name", "weight", "children", "next"}));
}

using Glm = Stage;

TEST_F(Glm, NeedsOneIncludeAndTakesOverFromACodecOrAVec3) {
    load({"vectors_v1"});
    const GraftActor model = spawn("v.Model", "m");
    set(model, "v.Pose", "at", "[9, 8, 7]");
    must(rebuild({"vectors_v2"}));
    set(model, "v.Pose", "shear[1].z", "5");
    EXPECT_EQ(
        get(model, "v.Pose"),
        R"({"at":{"x":9.0,"y":8.0,"z":7.0},"scale":{"x":4.0,"y":5.0,"z":6.0},"cell":{"x":7,"y":8},)"
        R"("turn":{"x":0.0,"y":0.0,"z":0.0,"w":1.0},)"
        R"("shear":[{"x":2.0,"y":0.0,"z":0.0},{"x":0.0,"y":2.0,"z":5.0}]})");
    step();
    EXPECT_EQ(trace(), Trace{"m: 1 5"});
}

}  // namespace
}  // namespace graft::test
