#include "support/stage.hpp"

#include <graft/host/survey.hpp>

#include <array>
#include <cmath>

namespace graft::test {
namespace {

class Surveying : public Stage {
protected:
    Surveying() { load({"witness"}); }

    host::Survey survey() const { return host::Survey(world()); }
};

TEST_F(Surveying, SearchesByNameArchetypeHandleAndLayer) {
    scene(
        R"({"name": "Ada", "layer": "a"}, {"archetype": "w.Dummy", "active": false}, {"name": "dum"})");
    const std::vector<GraftActor> all = survey().search();
    ASSERT_EQ(all.size(), 3U);
    EXPECT_EQ(survey().search("DUM"), (std::vector{all[1], all[2]}));
    EXPECT_EQ(survey().search("#1:"), std::vector{all[1]});
    EXPECT_EQ(survey().search("", "a"), std::vector{all[0]});
    EXPECT_TRUE(survey().search("", "b").empty());
    EXPECT_EQ(must(survey().describe(all[1])).archetype, "w.Dummy");
    EXPECT_EQ(survey().layers().at(0).actors, 2U);
}

TEST_F(Surveying, SamplesTheRunningComponentsAndTheirSiblings) {
    scene(R"({"components": {"w.Stats": {"hp": 2, "mood": "angry"}, "w.Odd": {"on": true}}},
             {"components": {"w.Stats": {"level": 7}}}, {"active": false, "components": {"w.Stats": {}}})");
    const std::array<host::Survey::Quantity, 5> quantities{{{"w.Stats", "hp"},
                                                            {"w.Odd", "on"},
                                                            {"w.Stats", "mood"},
                                                            {"w.Stats", "level"},
                                                            {"w.Stats", "bag"}}};
    host::Survey::Samples samples;
    survey().sample("w.Stats", quantities, samples);
    std::ranges::replace_if(
        samples.numbers, [](float number) { return std::isnan(number); }, -1.0F);
    EXPECT_EQ(samples.numbers, (std::vector<float>{2, 1, 1, 1, -1, 10, -1, 0, 7, -1}));
    survey().sample("w.None", quantities, samples);
    EXPECT_TRUE(samples.actors.empty());
}

TEST_F(Surveying, GivesEachKindOfFieldADefaultThatFitsIt) {
    load({"kinds_v1"});
    Trace checked;
    for (const std::string& type : survey().names().components) {
        const GraftActor actor = spawn("");
        const host::Schema schema = must(survey().schemaOf(type));
        if (!world().add(actor, type)) {
            continue;
        }
        checked.push_back(type);
        for (std::size_t i = 0; i < schema.parts.size(); ++i) {
            if (schema.parts[i].kind != host::Schema::Kind::transient) {
                EXPECT_EQ(
                    outcome(world().set(actor, type, schema.names[i], schema.parts[i].defaults)),
                    "ok");
            }
        }
    }
    EXPECT_EQ(std::ranges::count(checked, "k.Everything") + std::ranges::count(checked, "w.Odd"),
              2);
    EXPECT_EQ(must(survey().schemaOf("w.Odd")).parts.at(5).parts.at(0).name, "int32");
}

TEST_F(Surveying, ShowsWhatIsParkedOnAnActor) {
    scene(R"({"name": "x", "components": {"w.Stats": {"level": 7}}})");
    EXPECT_TRUE(survey().parkedOn(named("x")).empty());
    must(runtime().unload("witness"));
    const std::vector<host::Survey::ParkedData> parked = survey().parkedOn(named("x"));
    ASSERT_EQ(parked.size(), 1U);
    EXPECT_EQ(parked[0].type, "w.Stats");
    EXPECT_TRUE(contains(host::toJson(parked[0].value), R"("level":7)"));
    EXPECT_FALSE(survey().schemaOf("w.Stats"));
}

}  // namespace
}  // namespace graft::test
