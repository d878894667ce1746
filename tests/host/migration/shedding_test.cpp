// What a reload parks goes through saves, and returns.
#include "support/shedding_stage.hpp"

#include <graft/host/survey.hpp>

namespace graft::test {
namespace {

class Shedding : public SheddingStage {
protected:
    /// The World, and one from each kind of its saves.
    std::vector<host::World*> withCopies() {
        std::vector<host::World*> worlds{&world()};
        for (const auto format : {host::SaveFormat::json, host::SaveFormat::snapshot}) {
            worlds.push_back(&opened(saved(format)));
            EXPECT_EQ(worlds.back()->hash(), world().hash());
            EXPECT_EQ(must(worlds.back()->saveBytes(host::SaveFormat::json)), saved());
        }
        return worlds;
    }
};

TEST_F(Shedding, AComponentThatIsLostAsItsFieldsChangeIsSavedAndReturns) {
    const GraftActor guard = named("guard");
    const GraftActor veteran = spawn("d.Guard");
    set(veteran, "d.Armour", "", R"({"weight": 5, "strength": 9})");
    must(rebuild({"shedding_v2"}));
    EXPECT_EQ(get(guard, "d.Armour"), "absent: guard: the actor has no d.Armour");
    EXPECT_TRUE(contains(saved(), R"({"type":"d.Armour","defaults":{"strength":30,"shine":7}})"));
    const std::vector<host::World*> worlds = withCopies();

    must(rebuild({"shedding_v3"}));
    for (const host::World* each : worlds) {
        EXPECT_EQ(host::toJson(must(each->get(guard, "d.Armour"))), R"({"strength":30,"shine":7})");
        EXPECT_EQ(host::toJson(must(each->get(veteran, "d.Armour"))),
                  R"({"strength":9,"shine":7})");
        EXPECT_EQ(each->hash(), world().hash());
    }
}

TEST_F(Shedding, AParkedComponentIsSavedAsItWasWhateverItsActorsSwitchDoesLater) {
    const GraftActor sleeper = spawn("d.Guard");
    must(world().setActive(sleeper, false));
    must(rebuild({"shedding_v2"}));
    must(world().setActive(sleeper, true));
    must(world().setActive(named("guard"), false));
    const std::vector<host::World*> worlds = withCopies();

    must(rebuild({"shedding_v3"}));
    for (host::World* each : worlds) {
        EXPECT_EQ(must(each->saveBytes(host::SaveFormat::json)), saved());
    }
}

TEST_F(Shedding, TheParkedFieldsOfASwarmAreSavedAndReturn) {
    must(rebuild({"shedding_v3"}));
    const std::vector<host::World*> worlds = withCopies();
    must(rebuild({"shedding_v1"}));
    for (host::World* each : worlds) {
        EXPECT_TRUE(contains(must(each->saveBytes(host::SaveFormat::json)),
                             R"({"life":2,"tint":20},{"life":3,"tint":30})"));
    }
}

TEST_F(Shedding, TheParkedFieldOfASwarmsLastRowMovesWithItIntoAHole) {
    must(rebuild({"shedding_v3"}));
    must(world().openBytes(savedWith("swarms/0/doomed", "[0]"), "save"));
    step();
    must(rebuild({"shedding_v1"}));
    EXPECT_TRUE(contains(saved(), R"([{"life":3,"tint":30},{"life":2,"tint":20}])"));
}

TEST_F(Shedding, ASurveyShowsTheParkedFieldsOfComponentsAndScripts) {
    must(rebuild({"shedding_v3"}));
    Trace found;
    for (const auto& [type, field, value] : host::Survey(world()).parkedOn(named("guard"))) {
        found.insert(found.end(), {type, field, host::toJson(value)});
    }
    EXPECT_EQ(found, (Trace{"d.Armour", "weight", "1", "d.Chant", "pitch", "440"}));
}

}  // namespace
}  // namespace graft::test
