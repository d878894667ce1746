// Values that lose their field or stop fitting it: parking, force and purging.
#include "support/shapes.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

using host::Force;
using Lot = std::vector<host::Parked>;

class ChangedFields : public Stage {
protected:
    /// The component always has the field `id` too.
    host::Report become(std::vector<Shape> fields, Force force = Force::no) {
        fields.push_back({.kind = "int32", .field = "id"});
        installShape(dataOf(std::move(fields)), directory());

        return plugins().empty() ? runtime().loadDirectories({directory()})
                                 : runtime().reload({}, force);
    }

    void start(std::vector<Shape> fields, std::string_view json) {
        must(become(std::move(fields)));
        set(spawn("s.Thing", "thing"), "s.Data", "", json);
    }

    /// What the report says of the component.
    std::string wordsOf(std::vector<Shape> fields, Force force = Force::no) {
        return describe(must(become(std::move(fields), force))).at(1);
    }

    std::string field(std::string_view path) const { return get(named("thing"), "s.Data", path); }
    static Shape x(const char* kind) { return {.kind = kind, .field = "x"}; }
};

TEST_F(ChangedFields, ThatReturnAreReportedAsThatAndNotAsNew) {
    start({x("int32")}, R"({"x": 300})");
    EXPECT_EQ(wordsOf({}), "s.Data migrated (x parked)");
    EXPECT_EQ(must(world().parked()), (Lot{{"s.Data", "x", 1}}));
    EXPECT_EQ(wordsOf({x("double")}), "s.Data migrated (x returned in 1 value)");
    EXPECT_EQ(field("x"), "300.0");
    EXPECT_EQ(must(world().parked()), Lot{});
}

TEST_F(ChangedFields, ThatCannotConvertStayParkedEvenUnderForceAndReturnWithATypeThatFits) {
    start({x("int32")}, R"({"x": 300})");
    must(become({}));
    EXPECT_EQ(wordsOf({x("int8")}, Force::yes),
              "s.Data migrated (x added, x still parked in 1 value)");
    EXPECT_EQ(field("x"), "0");
    must(become({x("int16")}));
    EXPECT_EQ(field("x"), "300");
}

TEST_F(ChangedFields, ThatStayParkedHaveAFateOfOneWordInJson) {
    start({x("int32")}, R"({"x": 300})");
    must(become({}));
    EXPECT_TRUE(contains(host::toJson(toValue(must(become({x("int8")})))),
                         R"({"path":"x","fate":"still_parked","values":1})"));
}

TEST_F(ChangedFields, ThatStayedParkedNeverReplaceAValueThatWasSetSince) {
    start({x("int32")}, R"({"x": 300})");
    must(become({}));
    must(become({x("int8")}));
    set(named("thing"), "s.Data", "x", "5");
    must(become({x("int16")}));
    EXPECT_EQ(field("x"), "5");
    EXPECT_EQ(must(world().parked()), (Lot{{"s.Data", "x", 1}}));
}

TEST_F(ChangedFields, ThatAreParkedTwiceUnderOneNameAreBothKept) {
    start({x("string")}, R"({"x": "words"})");
    must(become({}));
    must(become({x("int32")}));
    set(named("thing"), "s.Data", "x", "5");
    must(become({}));

    must(become({x("string")}));
    EXPECT_EQ(field("x"), R"("words")");
    must(become({}));
    must(become({x("int32")}));
    EXPECT_EQ(field("x"), "5");
}

TEST_F(ChangedFields, ThatAreRenamedLateAreReportedAsReclaimed) {
    start({x("int32")}, R"({"x": 300})");
    must(become({{.kind = "int32", .field = "y"}}));
    EXPECT_EQ(wordsOf({{.kind = "int32", .field = "y", .former = "x"}}),
              "s.Data migrated (y reclaimed from x in 1 value)");
    EXPECT_EQ(field("y"), "300");
}

TEST_F(ChangedFields, ThatAreParkedAndUnclaimedDoNotMakeAReloadTouchValues) {
    start({x("int32")}, R"({"x": 300})");
    const Shape renamed{.kind = "int32", .field = "y", .former = "unrelated"};
    must(become({{.kind = "int32", .field = "y"}}));
    EXPECT_EQ(must(become({renamed})).migratedValues, 0U);
}

TEST_F(ChangedFields, OfFlagsKeepTheirBitsWhenANameForSeveralGrows) {
    start(
        {{.kind = "flags", .number = 1, .members = {{"all", 3}, {"a", 1}, {"b", 2}}, .field = "x"}},
        R"({"x": ["all"]})");
    must(become({{.kind = "flags",
                  .number = 1,
                  .members = {{"all", 7}, {"a", 1}, {"b", 2}, {"c", 4}},
                  .field = "x"}}));
    EXPECT_EQ(field("x"), R"(["a","b"])");
}

TEST_F(ChangedFields, ThatHoldANumberWithNoNameRefuseToGiveItOne) {
    start({{.kind = "enum", .number = 1, .members = {{"a", 0}, {"b", 1}}, .field = "x"}},
          R"({"x": "2"})");
    EXPECT_TRUE(contains(
        outcome(
            become({{.kind = "enum", .number = 1, .members = {{"a", 0}, {"b", 2}}, .field = "x"}})),
        "s.Data.x: 2 had no name, and would now mean b"));
}

TEST_F(ChangedFields, ThatAreRoundedAreReported) {
    start({x("double")}, R"({"x": 0.1})");
    EXPECT_EQ(wordsOf({x("float")}), "s.Data migrated (x rounded from double to float)");
}

TEST_F(ChangedFields, UnderForceOnlyTheInnermostOnesThatDoNotFitAreReset) {
    const auto items = [](const char* kind) {
        const Shape item{.kind = "struct",
                         .name = "s.Item",
                         .parts = {{.kind = kind, .number = 1, .field = "count"}, x("string")}};
        return std::vector<Shape>{{.kind = "list", .parts = {item}, .field = "items"}, x(kind)};
    };
    start(items("int32"),
          R"({"id": 4, "x": 999, "items": [{"count": 500, "x": "a"}, {"count": 5, "x": "b"}]})");
    set(spawn("s.Thing", "other"), "s.Data", "x", "9");
    EXPECT_TRUE(
        contains(outcome(become(items("int8"))),
                 "data_loss: actor thing: s.Data.items[0].count: 500 does not fit in int8"));

    EXPECT_TRUE(contains(wordsOf(items("int8"), Force::yes),
                         "items.count reset in 1 value, x reset in 1 value"));
    EXPECT_EQ(field(""), R"({"items":[{"count":1,"x":"a"},{"count":5,"x":"b"}],"x":0,"id":4})");
    EXPECT_EQ(get(named("other"), "s.Data", "x"), "9");
}

TEST_F(ChangedFields, OfATypeThatWasRemovedStayParkedIfTheyDoNotFitWhenItReturns) {
    start({x("int32")}, R"({"x": 300, "id": 4})");
    installShape({.kind = "struct", .name = "s.Other"}, directory());
    must(runtime().reload());
    must(become({x("int8")}));
    step();
    EXPECT_EQ(field(""), R"({"x":0,"id":4})");
    must(become({x("int32")}));
    EXPECT_EQ(field("x"), "300");
}

TEST_F(ChangedFields, OfAnUnloadedPluginRefuseALoadThatTheyDoNotFit) {
    start({x("int32")}, R"({"x": 300, "id": 4})");
    must(runtime().unload("shapeshifter"));
    installShape(dataOf({x("int8")}), directory());
    EXPECT_TRUE(contains(outcome(runtime().load("shapeshifter")), "300 does not fit in int8"));
    must(runtime().load("shapeshifter", Force::yes));
    EXPECT_EQ(field(""), R"({"x":0})");
}

TEST_F(ChangedFields, ThatArePurgedNeverReturn) {
    const std::vector<Shape> both{x("int32"), {.kind = "int32", .field = "y"}};
    start(both, R"({"x": 1, "y": 2})");
    must(become({}));
    EXPECT_EQ(must(world().purge("s.Data", "x")), (Lot{{"s.Data", "x", 1}}));
    EXPECT_EQ(outcome(world().purge("s.Data", "x")), "absent: nothing is parked of s.Data.x");
    must(become(both));
    EXPECT_EQ(field(""), R"({"x":0,"y":2,"id":0})");
}

using Purge = TracerStage;

TEST_F(Purge, DeletesAllThatAnUnloadParkedAndRunsNoHook) {
    load({"tools_v1"});
    const GraftActor x = spawn("t.Single", "x");
    must(world().add(x, "t.C"));
    set(x, "t.A", "number", "3");
    must(world().setResource("x.Weather", "wind", 9));
    must(ping(x, 1));
    must(runtime().unload("tracer"));
    must(runtime().unload("tools"));
    const Lot all{{"t.A", "", 1}, {"t.C", "", 1}, {"t.Ping", "", 1}, {"x.Weather", "", 1}};
    EXPECT_EQ(must(world().parked()), all);
    trace();

    EXPECT_EQ(must(world().purge()), all);
    EXPECT_EQ(must(world().parked()), Lot{});
    EXPECT_EQ(trace(), Trace{});

    must(runtime().load("tracer"));
    must(runtime().load("tools"));
    trace();
    step();
    EXPECT_EQ(trace("x: A.on"), (Trace{"x: A.onActivate", "x: A.onEnable"}));
    EXPECT_EQ(get(x, "t.A", "number"), "0");
    EXPECT_TRUE(contains(get(x, "t.C"), "absent"));
    EXPECT_NE(host::toJson(must(world().getResource("x.Weather", "wind"))), "9.0");
}

TEST_F(Purge, LeavesWhatIsInUseAloneAndIsRefusedInACallback) {
    must(ping(given("t.Single", "x"), 1));
    const std::uint64_t hash = world().hash();
    EXPECT_EQ(must(world().purge()), Lot{});
    EXPECT_EQ(world().hash(), hash);
    during("x: A.update", [&] { EXPECT_TRUE(contains(outcome(world().purge()), "wrong_phase")); });
    step();
}

}  // namespace
}  // namespace graft::test
