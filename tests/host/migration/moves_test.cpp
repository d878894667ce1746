#include "support/shape_stage.hpp"

namespace graft::test {
namespace {

using Moves = ShapeStage;
using ParkedClones = ShapeStage;

TEST_F(Moves, IntoANestedStructAreReportedAndParkNothing) {
    begin({dataOf({field("speed")})}, R"({"speed": 5})");
    EXPECT_EQ(changesOf({structOf("s.Data", {field("stats", structOf("s.Stats", {field("speed")}))},
                                  {{"stats.speed", "speed"}})}),
              "s.Data migrated (stats added, stats.speed renamed from speed)");
    EXPECT_EQ(data(), R"({"stats":{"speed":5}})");
    EXPECT_EQ(parked(), Trace{});
}

TEST_F(Moves, MayWrapAFieldInAStructOfItsOwnNameAndBack) {
    begin({dataOf({field("hp")})}, R"({"hp": 5})");
    const Shape wrapped =
        structOf("s.Data", {field("hp", structOf("s.Bar", {field("now"), field("most")}))},
                 {{"hp.now", "hp"}});
    must(become({wrapped}));
    EXPECT_EQ(data(), R"({"hp":{"now":5,"most":0}})");
    set(named("thing"), "s.Data", "hp", R"({"now": 6, "most": 9})");
    must(become({dataOf({field("hp")})}));
    EXPECT_EQ(data(), R"({"hp":6})");
    must(become({wrapped}));
    EXPECT_EQ(data(), R"({"hp":{"now":6,"most":9}})");
}

TEST_F(Moves, WithinAStructAreRefusedAndForeseenIfAValueDoesNotFit) {
    const Shape before = dataOf({field("stats", structOf("s.Stats", {field("speed")}))});
    begin({before}, R"({"stats": {"speed": 500}})");
    const fs::path old = installShape(before, temporaries() / "old");
    EXPECT_TRUE(contains(outcome(become({structOf("s.Data", {field("speed", {"int8"})},
                                                  {{"speed", "stats.speed"}})})),
                         "s.Data.speed: 500 does not fit in int8"));
    EXPECT_EQ(must(runtime().check(old, directory())).risks.at(0).message,
              "s.Data.speed: not every int32 fits in int8");
}

TEST_F(Moves, ToAComponentThatTheArchetypeGainsArriveWithIt) {
    begin({dataOf({field("hp"), field("armor")})}, R"({"hp": 1, "armor": 5})");
    EXPECT_TRUE(
        contains(changesOf({dataOf({field("hp")}),
                            structOf("s.Guard", {field("level")}, {{"level", "armor", "s.Data"}})}),
                 "s.Guard migrated (level reclaimed from s.Data.armor in 1 value)"));
    step();
    EXPECT_EQ(get(named("thing"), "s.Guard", "level"), "5");
    EXPECT_EQ(parked(), Trace{});
}

TEST_F(Moves, OutOfAComponentThatIsRemovedHappenOnceAndAreTakenBack) {
    const Shape guard = structOf("s.Guard", {field("level")}, {{"level", "armor", "s.Data"}});
    begin({dataOf({field("hp"), field("armor")})}, R"({"hp": 1, "armor": 5})");
    must(become({guard}));
    EXPECT_EQ(get(named("thing"), "s.Guard", "level"), "5");
    set(named("thing"), "s.Guard", "level", "6");
    must(runtime().reload({"shapeshifter"}));
    must(runtime().unload("shapeshifter"));
    must(runtime().load("shapeshifter"));
    must(world().openBytes(must(world().saveBytes(host::SaveFormat::snapshot)), "save"));
    EXPECT_EQ(get(named("thing"), "s.Guard", "level"), "6");
    must(become({dataOf({field("hp"), field("armor")})}));
    EXPECT_EQ(data(), R"({"hp":1,"armor":6})");
}

TEST_F(Moves, OutOfARemovedComponentAreNotMadeAgainWhenTheirLineIsEdited) {
    const auto guardOf = [](const Shape& level, bool saysSo) {
        return structOf(
            "s.Guard", {level},
            std::vector<shapes::Move>(saysSo ? 1 : 0, {level.field, "armor", "s.Data"}));
    };
    begin({dataOf({field("armor")})}, R"({"armor": 5})");
    must(become({guardOf(field("level"), true)}));
    set(named("thing"), "s.Guard", "level", "99");
    Shape rank = field("rank");
    rank.former = "level";
    for (const bool saysSo : {true, false, true}) {
        must(become({guardOf(rank, saysSo)}));
        EXPECT_EQ(get(named("thing"), "s.Guard", "rank"), "99");
    }
}

TEST_F(Moves, ThatWrappedAFieldLetItsNewFieldBeRenamed) {
    const auto wrappedAs = [](const std::string& name, const std::string& former) {
        Shape inner = field(name);
        inner.former = former;
        return structOf("s.Data", {field("hp", structOf("s.Bar", {inner}))},
                        {{"hp." + name, "hp"}});
    };
    begin({dataOf({field("hp")})}, R"({"hp": 5})");
    must(become({wrappedAs("current", "-")}));
    must(become({wrappedAs("now", "current")}));
    EXPECT_EQ(data(), R"({"hp":{"now":5}})");
}

/// The field "armor" of s.Data moves to "level" of w.Guard, which another plugin declares.
class MoveBetweenPlugins : public ShapeStage, public testing::WithParamInterface<const char*> {};

// Each letter is a build: of the source with and without the field, and likewise of the target.
TEST_P(MoveBetweenPlugins, KeepsTheValueWhicheverReloadsFirst) {
    const auto source = [](bool hasField) {
        return dataOf(hasField ? std::vector{field("hp"), field("armor")}
                               : std::vector{field("hp")});
    };
    install("warden_v1", directory());
    begin({source(true)}, R"({"armor": 5})");
    must(world().add(named("thing"), "w.Guard"));
    const std::string builds = GetParam();
    for (const char build : builds) {
        must(build == 'S' || build == 's' ? become({source(build == 'S')})
                                          : rebuild({build == 'T' ? "warden_v2" : "warden_v1"}));
    }
    const bool isUndone = builds.find('t') != std::string::npos;
    EXPECT_EQ(isUndone ? data("armor") : get(named("thing"), "w.Guard", "level"), "5");
}

INSTANTIATE_TEST_SUITE_P(Orders, MoveBetweenPlugins,
                         testing::Values("sT", "Ts", "sTSs", "sTSt", "sTtS"));

TEST_F(Moves, ToAnotherComponentLeaveAValueThatDoesNotFitParkedThere) {
    const auto guardOf = [](const std::string& kind) {
        return structOf("s.Guard", {field("level", {kind})}, {{"level", "armor", "s.Data"}});
    };
    begin({dataOf({field("hp"), field("armor")})}, R"({"armor": 500})");
    EXPECT_TRUE(contains(changesOf({dataOf({field("hp")}), guardOf("int8")}),
                         "level still parked in 1 value"));
    must(become({dataOf({field("hp")}), guardOf("int64")}));
    EXPECT_EQ(get(named("thing"), "s.Guard", "level"), "500");
}

TEST_F(ParkedClones, KeepAComponentThatIsParkedWhole) {
    const Shape other = structOf("s.Other", {field("n")});
    begin({dataOf({field("hp")}), other}, R"({"hp": 5})");
    must(become({other}));
    const GraftActor clone = world().view().clone(actor("shapeshifter", named("thing"))).handle();
    must(become({dataOf({field("hp")}), other}));
    EXPECT_EQ(get(clone, "s.Data"), R"({"hp":5})");
}

TEST_F(Moves, ThatCannotWorkRefuseThePlugin) {
    const Shape item = structOf("s.Item", {field("id")});
    const auto refusalOf = [&](const shapes::Move& move) {
        return outcome(become({structOf(
            "s.Data", {field("n"), field("held", item), field("items", holding("list", {item}))},
            {move})}));
    };
    begin({dataOf({field("n")})}, "{}");
    EXPECT_TRUE(contains(refusalOf({"items.id", "items.old"}),
                         "leads through items, which is list<s.Item>"));
    EXPECT_TRUE(
        contains(refusalOf({"n", "items.old"}), "leads through items, which is list<s.Item>"));
    EXPECT_TRUE(contains(refusalOf({"n", "old[0].n"}), "has an index"));
    EXPECT_TRUE(contains(refusalOf({"n", "held.id"}), "since it names a field already"));
    EXPECT_TRUE(contains(refusalOf({"held.di", "old"}), "s.Item has no field \"di\""));
    EXPECT_TRUE(
        contains(refusalOf({"held.id", "held.id.old"}), "the innermost struct that has both"));
    EXPECT_TRUE(contains(refusalOf({"n", "old..n"}), "cannot be the name of a field"));
}

class MemberRenames : public ShapeStage {
protected:
    static Shape moods(const std::vector<shapes::Member>& members) {
        const Shape mood{.kind = "enum", .number = 4, .members = members};
        return dataOf({field("one", mood),
                       field("set", {.kind = "flags", .number = 4, .members = members}),
                       field("log", holding("list", {mood})),
                       field("count", holding("map", {mood, {"int32"}}))});
    }

    static constexpr std::string_view angry =
        R"({"one":"angry","set":["angry","calm"],"log":["angry"],"count":{"angry":1}})";
};

TEST_F(MemberRenames, AreFollowedInEveryPlaceAndTakenBack) {
    const Shape before = moods({{"calm", 1}, {"angry", 2}});
    begin({before}, angry);
    const fs::path old = installShape(before, temporaries() / "old");
    EXPECT_TRUE(contains(outcome(become({moods({{"mad", 1}, {"calm", 2}})})), "found \"angry\""));
    must(become({moods({{"mad", 1, "angry"}, {"calm", 2}})}));
    EXPECT_EQ(data(), R"({"one":"mad","set":["calm","mad"],"log":["mad"],"count":{"mad":1}})");
    EXPECT_TRUE(must(runtime().check(old, directory())).risks.empty());

    const std::string save = must(world().saveBytes(host::SaveFormat::json));
    must(become({before}));
    EXPECT_EQ(data(), angry);
    must(world().openBytes(save, "save"));
    EXPECT_EQ(data(), angry);
}

TEST_F(MemberRenames, ToANameThatIsInUseRefuseThePlugin) {
    begin({moods({{"calm", 1}, {"angry", 2}})}, angry);
    EXPECT_TRUE(contains(outcome(become({moods({{"calm", 1}, {"mad", 2, "calm"}})})),
                         "since it names the member calm already"));
}

}  // namespace
}  // namespace graft::test
