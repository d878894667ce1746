#include "support/stage.hpp"

namespace graft::test {
namespace {

class Validation : public Stage {
protected:
    Validation() { load({"witness"}); }

    static Datum belowZero() { return Datum::json(R"({"hp": -1, "level": 9})"); }
};

TEST_F(Validation, ARefusedWriteChangesNothingAndNobodyHearsOfIt) {
    load({"tracer_v1"});
    const Actor x = actor("witness", spawn("t.Single", "x"));
    must(x.fields().add("w.Stats"));
    trace();
    const std::uint64_t hash = world().hash();
    EXPECT_EQ(outcome(x.fields().write("w.Stats", "", belowZero())),
              "bad_value: x: w.Stats: hp is below zero");
    EXPECT_EQ(outcome(world().set(x.handle(), "w.Stats", "hp", -2)),
              "bad_value: x: w.Stats: hp is below zero");
    EXPECT_EQ(world().hash(), hash);
    EXPECT_EQ(trace(), Trace{});
}

TEST_F(Validation, ARefusedValueMakesNoActorAndNoComponent) {
    const World view = viewOf("witness");
    EXPECT_FALSE(view.build({.name = "x"}).with("w.Stats", belowZero()).commit());
    EXPECT_EQ(outcome(view.lastFailure()), "awake_failed: actor x: w.Stats: hp is below zero");
    const Actor y = view.build({.name = "y"}).commit();
    EXPECT_TRUE(contains(outcome(y.fields().add("w.Stats", belowZero())), "hp is below zero"));
    EXPECT_FALSE(y.fields().has("w.Stats"));
    EXPECT_EQ(world().count(), 1U);
}

}  // namespace
}  // namespace graft::test
