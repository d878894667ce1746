// Numbers by name take a short way. JSON never does, so it says what the short way must give.
#include "support/stage.hpp"

#include <graft/graft.hpp>

namespace graft::test {
namespace {

struct Gauges {
    float single = 1;
    double wide = 2;
    std::int8_t tiny = -3;
    std::uint32_t count = 4;
    bool on = false;
    Vec3 place{5, 6, 7};
};
GRAFT_TYPE(Gauges, "plans.Gauges", single, wide, tiny, count, on, place);

class FieldPlans : public Stage {
protected:
    void linkGauges() { must(runtime().link(makePlugin("plans", "1.0", describe_))); }

    Fields fieldsOf(GraftActor handle) const {
        return Actor(world().view().context(), handle).fields();
    }

private:
    std::function<void(Plugin&)> describe_ = [](Plugin& plugin) { plugin.component<Gauges>(); };
};

TEST_F(FieldPlans, ADatumIsWrittenOrRefusedAsItsJsonIs) {
    linkGauges();
    const Fields x = fieldsOf(viewOf("plans").spawn({.name = "x"}, Gauges{}).handle());
    const Datum some[] = {Datum(0.5).named("z"), Datum(9).named("x")};
    const Datum wrong[] = {Datum(8).named("x"), Datum(1).named("w")};
    const Datum nested[] = {Datum(true).named("on"), Datum::object(some, 2).named("place")};
    const std::pair<Datum, const char*> values[] = {
        {0.1, "0.1"},
        {-7, "-7"},
        {300, "300"},
        {2.0, "2.0"},
        {1e300, "1e300"},
        {true, "true"},
        {{}, "null"},
        {Datum::object(some, 2), R"({"z": 0.5, "x": 9})"},
        {Datum::object(wrong, 2), R"({"x": 8, "w": 1})"},
        {Datum::object(nested, 2), R"({"on": true, "place": {"z": 0.5, "x": 9}})"}};
    const std::string defaults(x.json("plans.Gauges"));
    for (const char* path : {"", "single", "wide", "tiny", "count", "on", "place", "place.y"}) {
        const auto written = [&](Datum datum) {
            must(x.write("plans.Gauges", "", Datum::json(defaults)));
            const std::string result = outcome(x.write("plans.Gauges", path, datum));
            return result + " " + std::string(x.json("plans.Gauges"));
        };
        for (const auto& [datum, json] : values) {
            EXPECT_EQ(written(datum), written(Datum::json(json))) << path << " = " << json;
        }
    }
}

TEST_F(FieldPlans, AReadGivesEachKindAndFollowsTheActor) {
    linkGauges();
    const Actor x = viewOf("plans").spawn({}, Gauges{});
    const Actor y = viewOf("plans").spawn({}, Gauges{.tiny = -128, .count = UINT32_MAX});
    EXPECT_EQ(x.fields().read("plans.Gauges", "tiny").integer(), -3);
    const Datum whole = y.fields().read("plans.Gauges", "");
    ASSERT_EQ(whole.size(), 6U);
    EXPECT_EQ(whole[2].integer(), -128);
    EXPECT_EQ(whole[3].integer(), UINT32_MAX);
    EXPECT_EQ(whole[4].kind(), GRAFT_DATUM_BOOL);
    EXPECT_EQ(whole[5][1].name(), "y");
    EXPECT_EQ(whole[5][1].number(), 6);

    must(x.remove<Gauges>());
    must(y.destroy());
    step();
    Datum datum;
    EXPECT_EQ(x.fields().read("plans.Gauges", "tiny", datum).status(), GRAFT_ERROR_ABSENT);
    EXPECT_EQ(y.fields().write("plans.Gauges", "tiny", 1).status(), GRAFT_ERROR_STALE_HANDLE);
}

TEST_F(FieldPlans, ANameFollowsItsFieldThroughAReload) {
    load({"kinds_v1"});
    const GraftActor x = spawn("k.Thing");
    set(x, "k.Everything", "", R"({"small": -5, "real": 0.5, "held": {"count": 7}})");
    const auto numbers = [&](const char* count) {
        std::vector<double> found;
        for (const char* path : {"small", "real", count}) {
            found.push_back(fieldsOf(x).read("k.Everything", path).number());
        }
        return found;
    };
    EXPECT_EQ(numbers("held.count"), (std::vector{-5.0, 0.5, 7.0}));
    must(rebuild({"kinds_v2"}));
    EXPECT_EQ(numbers("held.amount"), (std::vector{-5.0, 0.5, 7.0}));
}

}  // namespace
}  // namespace graft::test
