// Components by name, through a view that declares no types.
#include "support/stage.hpp"

#include <graft/fields.hpp>

namespace graft::test {
namespace {

class ByName : public TracerStage {
protected:
    Fields fieldsOf(GraftActor handle) const {
        return Actor(world().view().context(), handle).fields();
    }
};

TEST_F(ByName, ListsComponentsInTheOrderOfTheirHooks) {
    const GraftActor x = spawn("t.Preset");
    must(world().add(x, "t.C"));
    Trace names;
    for (std::uint32_t i = 0; i < 4; ++i) {
        names.emplace_back(fieldsOf(x).component(i));
    }
    EXPECT_EQ(names, (Trace{"t.B", "t.A", "t.C", ""}));
}

TEST_F(ByName, WritesNotifyAndReadsGiveEachKind) {
    const Fields x = fieldsOf(given("t.Single", "x"));
    must(x.write("t.A", "number", 4));
    must(x.write("t.A", "", Datum::json(R"({"number": 5})")));
    EXPECT_EQ(trace(), (Trace{"x: A.onChanged t.A number", "x: changed A from 0 to 4",
                              "x: A.onChanged t.A ", "x: changed A from 4 to 5"}));
    must(x.write("t.A", "refuseIn", "never"));
    EXPECT_EQ(x.read("t.A", "number").integer(), 5);
    EXPECT_EQ(x.read("t.A", "refuseIn").text(), "never");
    EXPECT_EQ(x.json("t.A"), R"({"number":5,"refuseIn":"never","throwIn":""})");

    load({"ticks", "kinds_v1"});
    const GraftActor y = spawn("ticks.Meddling");
    must(world().add(y, "ticks.Clock"));
    must(world().add(y, "k.Aligned"));
    must(fieldsOf(y).write("ticks.Meddler", "victim", typed(y)));
    must(fieldsOf(y).write("ticks.Clock", "time", 0.1));
    must(fieldsOf(y).write("k.Aligned", "misplaced", true));
    EXPECT_EQ(fieldsOf(y).read("ticks.Meddler", "victim").handle(), y);
    EXPECT_EQ(fieldsOf(y).read("ticks.Clock", "time").number(), 0.1);
    EXPECT_EQ(fieldsOf(y).read("k.Aligned", "misplaced").kind(), GRAFT_DATUM_BOOL);
}

TEST_F(ByName, NamesWhatIsWrongAndChangesNothing) {
    const Fields x = fieldsOf(given("t.Single", "x"));
    const std::uint64_t hash = world().hash();
    EXPECT_EQ(outcome(x.write("t.A", "numbr", 1)),
              "unknown_field: t.A has no field \"numbr\" (did you mean number?)");
    EXPECT_EQ(x.write("t.A", "number", 1.5).status(), GRAFT_ERROR_BAD_VALUE);
    EXPECT_EQ(x.write("t.A", "", Datum::json("{")).status(), GRAFT_ERROR_SYNTAX);
    EXPECT_EQ(x.write("t.C", "number", 1).status(), GRAFT_ERROR_ABSENT);
    EXPECT_TRUE(x.read("t.Z", "").isNull());
    EXPECT_EQ(world().hash(), hash);
    EXPECT_EQ(trace(), Trace{});
}

}  // namespace
}  // namespace graft::test
