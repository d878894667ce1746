#include "support/shape_stage.hpp"

namespace graft::test {
namespace {

using host::Force;

/// "items" is a container of structs, which lose "charges" for a while.
class NestedParking : public ShapeStage {
protected:
    Shape bag(bool withCharges) const {
        std::vector<Shape> fields = others_;
        if (withCharges) {
            fields.push_back(field("charges"));
        }
        std::vector<Shape> parts{structOf("s.Item", fields)};
        if (container_ == "map") {
            parts.insert(parts.begin(), {"string"});
        }
        return dataOf({field("items", holding(container_, parts))});
    }

    void park(std::vector<Shape> others, std::string_view items, std::string container = "list") {
        others_ = std::move(others);
        container_ = std::move(container);
        begin({bag(true)}, R"({"items": )" + std::string(items) + "}");
        must(become({bag(false)}));
    }

    /// What the items are, if the game has made them this while the field was gone.
    std::string afterPlaying(std::string_view items) {
        set(named("thing"), "s.Data", "items", items);
        must(become({bag(true)}));
        return data("items");
    }

private:
    std::vector<Shape> others_;
    std::string container_;
};

TEST_F(NestedParking, IsReportedListedAndUndone) {
    park({field("id")}, R"([{"id": 1, "charges": 7}, {"id": 2, "charges": 9}])");
    EXPECT_EQ(describe(runtime().lastReport()).at(1), "s.Data migrated (items.charges parked)");
    EXPECT_EQ(parked(), Trace{"s.Data.items.charges 2"});
    EXPECT_EQ(changesOf({bag(true)}), "s.Data migrated (items.charges returned in 2 values)");
    EXPECT_EQ(data("items"), R"([{"id":1,"charges":7},{"id":2,"charges":9}])");
    EXPECT_EQ(parked(), Trace{});
}

TEST_F(NestedParking, CanBePurged) {
    park({field("id")}, R"([{"id": 1, "charges": 7}])");
    EXPECT_EQ(must(world().purge("s.Data", "items.charges")).size(), 1U);
    EXPECT_EQ(afterPlaying(R"([{"id": 1}])"), R"([{"id":1,"charges":0}])");
}

TEST_F(NestedParking, FollowsElementsThatWereSortedRemovedAndAdded) {
    park({field("kind")},
         R"([{"kind": 1, "charges": 7}, {"kind": 2, "charges": 8}, {"kind": 3, "charges": 9}])");
    EXPECT_EQ(afterPlaying(R"([{"kind": 3}, {"kind": 4}, {"kind": 2}])"),
              R"([{"kind":3,"charges":9},{"kind":4,"charges":0},{"kind":2,"charges":8}])");
    EXPECT_EQ(parked(), Trace{"s.Data.items.charges 1"});
}

TEST_F(NestedParking, KnowsAChangedElementByItsIdWhereverThatIsDeclared) {
    park({field("age"), field("id")},
         R"([{"age": 1, "id": 1, "charges": 7}, {"age": 2, "id": 2, "charges": 8}])");
    EXPECT_EQ(afterPlaying(R"([{"age": 1, "id": 3}, {"age": 9, "id": 1}])"),
              R"([{"age":1,"id":3,"charges":0},{"age":9,"id":1,"charges":7}])");
}

TEST_F(NestedParking, KnowsAChangedElementByTheFirstFieldThatToldThemApart) {
    park({field("team"), field("kind"), field("age")},
         R"([{"kind": 1, "charges": 7}, {"kind": 2, "charges": 8}])");
    EXPECT_EQ(
        afterPlaying(R"([{"kind": 2, "age": 5}, {"kind": 1, "age": 6}])"),
        R"([{"team":0,"kind":2,"age":5,"charges":8},{"team":0,"kind":1,"age":6,"charges":7}])");
}

TEST_F(NestedParking, StaysParkedWhereTwoFieldsDisagreeOnWhichElementItIs) {
    park({field("slot"), field("kind")},
         R"([{"slot": 0, "kind": 1, "charges": 7}, {"slot": 1, "kind": 2, "charges": 8}])");
    EXPECT_EQ(afterPlaying(R"([{"slot": 0, "kind": 2}])"), R"([{"slot":0,"kind":2,"charges":0}])");
    EXPECT_TRUE(
        contains(summarise(runtime().lastReport()), "items.charges still parked in 2 values"));
}

TEST_F(NestedParking, StaysParkedWhereOneOfSeveralEqualElementsIsGone) {
    park({field("id")}, R"([{"id": 1, "charges": 7}, {"id": 1, "charges": 8}])");
    EXPECT_EQ(afterPlaying(R"([{"id": 1}])"), R"([{"id":1,"charges":0}])");
    EXPECT_EQ(parked(), Trace{"s.Data.items.charges 2"});
}

TEST_F(NestedParking, GoesByPlaceWhereOnlyRealNumbersHaveChanged) {
    park({field("x", {"float"})}, R"([{"x": 1, "charges": 7}, {"x": 2, "charges": 8}])");
    EXPECT_EQ(afterPlaying(R"([{"x": 1.5}, {"x": 2.5}])"),
              R"([{"x":1.5,"charges":7},{"x":2.5,"charges":8}])");
}

TEST_F(NestedParking, DoesNotKnowAnElementByARealNumber) {
    park({field("id"), field("x", {"float"})},
         R"([{"id": 1, "x": 1, "charges": 7}, {"id": 2, "x": 2, "charges": 8}])");
    EXPECT_EQ(afterPlaying(R"([{"id": 1, "x": 2}, {"id": 2, "x": 3}])"),
              R"([{"id":1,"x":2.0,"charges":7},{"id":2,"x":3.0,"charges":8}])");
}

TEST_F(NestedParking, IsNotShiftedByACounterThatMakesEachElementLookLikeItsNeighbour) {
    park({field("turns")}, R"([{"turns": 5, "charges": 1}, {"turns": 6, "charges": 2}])");
    EXPECT_EQ(afterPlaying(R"([{"turns": 4}, {"turns": 5}])"),
              R"([{"turns":4,"charges":0},{"turns":5,"charges":0}])");
    EXPECT_EQ(parked(), Trace{"s.Data.items.charges 2"});
}

TEST_F(NestedParking, KeepsTheOrderOfNamesakesWhoseCountersRun) {
    park({field("id"), field("wear")}, R"([{"wear": 1, "charges": 7}, {"wear": 2, "charges": 8}])");
    EXPECT_EQ(afterPlaying(R"([{"wear": 2}, {"wear": 3}])"),
              R"([{"id":0,"wear":2,"charges":7},{"id":0,"wear":3,"charges":8}])");
}

TEST_F(NestedParking, DoesNotGoToAnotherThingThatHasTakenTheFieldsPlace) {
    park({field("id")}, R"({"id": 1, "charges": 7})", "optional");
    EXPECT_EQ(afterPlaying(R"({"id": 2})"), R"({"id":2,"charges":0})");
    EXPECT_EQ(parked(), Trace{"s.Data.items.charges 1"});
}

TEST_F(NestedParking, OfAForgottenRenameDoesNotReplaceTheValueWhenTheRenameIsMadeProperly) {
    const auto named = [](const std::string& name, const std::string& former = "-") {
        Shape number = field(name);
        number.former = former;
        return dataOf({field("item", structOf("s.Item", {number}))});
    };
    begin({named("charges")}, R"({"item": {"charges": 7}})");
    must(become({named("uses")}));
    must(become({named("charges")}));
    must(become({named("uses", "charges")}));
    EXPECT_EQ(data("item.uses"), "7");
}

TEST_F(NestedParking, GoesByPlaceInAnArray) {
    park({field("age")}, R"([{"age": 1, "charges": 7}, {"age": 1, "charges": 8}])", "array");
    EXPECT_EQ(afterPlaying(R"([{"age": 5}, {"age": 6}])"),
              R"([{"age":5,"charges":7},{"age":6,"charges":8}])");
}

TEST_F(NestedParking, GoesByKeyInAMap) {
    park({field("age")}, R"({"axe": {"charges": 7}, "bow": {"charges": 8}})", "map");
    EXPECT_EQ(afterPlaying(R"({"arrow": {"age": 1}, "bow": {"age": 2}})"),
              R"({"arrow":{"age":1,"charges":0},"bow":{"age":2,"charges":8}})");
}

TEST_F(NestedParking, ThatStayedIsNotTriedAgainByOpeningASaveOrReloading) {
    park({field("id")}, R"([{"id": 1, "charges": 7}])");
    afterPlaying("[]");
    set(named("thing"), "s.Data", "items", R"([{"id": 1}])");
    const std::uint64_t hash = world().hash();
    must(world().openBytes(must(world().saveBytes(host::SaveFormat::json)), "save"));
    EXPECT_EQ(must(runtime().reload({"shapeshifter"})).migratedValues, 0U);
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(NestedParking, ThatDoesNotFitStaysUntilTheFieldsTypeHoldsIt) {
    const auto withCharges = [](const std::string& kind) {
        return dataOf({field("item", structOf("s.Item", {field("id"), field("charges", {kind})}))});
    };
    begin({withCharges("int32")}, R"({"item": {"charges": 700}})");
    must(become({dataOf({field("item", structOf("s.Item", {field("id")}))})}));
    EXPECT_EQ(changesOf({withCharges("int8")}),
              "s.Data migrated (item.charges added, item.charges still parked in 1 value)");
    must(become({withCharges("int16")}));
    EXPECT_EQ(data("item.charges"), "700");
}

TEST_F(NestedParking, InASaveWhosePathIsWrongRefusesTheSave) {
    park({field("id")}, R"([{"id": 1, "charges": 7}])");
    std::string save = must(world().saveBytes(host::SaveFormat::json));
    const std::string path = R"(["items","charges"])";
    save.replace(save.find(path), path.size(), R"(["items","id"])");
    EXPECT_TRUE(contains(outcome(world().openBytes(save, "save")),
                         "it does not lead to an optional field of the type"));
}

TEST_F(NestedParking, IsRefusedForTheKeyOfAMapUnlessThatIsForced) {
    const auto keyedBy = [](std::vector<Shape> fields) {
        return dataOf(
            {field("cells", holding("map", {structOf("s.Cell", std::move(fields)), {"int32"}}))});
    };
    begin({keyedBy({field("x"), field("y")})}, R"({"cells": [[{"x": 1, "y": 2}, 5]]})");
    const fs::path old = installShape(keyedBy({field("x"), field("y")}), temporaries() / "old");
    EXPECT_TRUE(contains(outcome(become({keyedBy({field("x")})})),
                         "the field y of s.Cell is gone, and a map's key cannot park it"));
    EXPECT_EQ(must(runtime().check(old, directory())).risks.at(0).message,
              "s.Data.cells: its key loses the field y, which cannot be parked");
    EXPECT_TRUE(contains(summarise(must(become({keyedBy({field("x")})}, Force::yes))),
                         "cells.y dropped in 1 value"));
    EXPECT_EQ(data("cells"), R"([[{"x":1},5]])");
}

}  // namespace
}  // namespace graft::test
