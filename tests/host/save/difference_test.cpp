// How the first difference between two Worlds is named.
#include "support/shedding_stage.hpp"

namespace graft::test {
namespace {

class Differences : public SheddingStage {
protected:
    host::Difference from(host::World& first) const {
        return must(world().differenceFrom(first)).value();
    }
};

TEST_F(Differences, AreNamedInSwarmsListsAndTimers) {
    const std::string before = saved();
    for (const auto& [path, json, words] : std::initializer_list<std::array<const char*, 3>>{
             {"swarms/0/rows/1/life", "9", "d.Mote[1].life: 9, then 2"},
             {"swarms/0/rows/3", "{}", R"(d.Mote[3]: {"life":0,"tint":0}, then nothing)"},
             {"actors/0/components/d.Boots/steps/1", "5",
              "actor guard, d.Boots.steps[1]: 5, then 2"},
             {"timers/0/due", "999999999999", "actor guard, timers[0].due: 999999999999, then "}}) {
        EXPECT_TRUE(contains(summarise(from(opened(savedWith(path, json)))), words));
    }
    EXPECT_EQ(saved(), before);
}

TEST_F(Differences, AreFoundInWhatASaveHasBesideTheValues) {
    for (const auto& [path, json, words] : std::initializer_list<std::array<const char*, 3>>{
             {"actors/0/details", R"({"d.Boots": {"owed": 0.5}})",
              "actor guard, d.Boots.(owed): 0.5, then nothing"},
             {"actors/0/details", R"({"d.Boots": {"state": ["awake", "announced"]}})",
              R"(actor guard, d.Boots.(state): ["awake","announced"], then nothing)"},
             {"actors/0/startsNextFrame", "true",
              "actor guard, startsNextFrame: true, then false"}}) {
        host::World& first = opened(savedWith(path, json));
        EXPECT_NE(first.hash(), world().hash());
        EXPECT_TRUE(contains(summarise(from(first)), words));
    }
}

TEST_F(Differences, InASwitchAreGivenAsDataToo) {
    host::World& first = opened(saved());
    must(world().setEnabled(named("guard"), "d.Armour", false));
    EXPECT_TRUE(
        contains(host::toJson(toValue(from(first))),
                 R"json("actor":"guard","type":"d.Armour","field":"(enabled)","first":true,)json"
                 R"("second":false})"));
}

}  // namespace
}  // namespace graft::test
