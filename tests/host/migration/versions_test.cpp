// Migration functions, codecs, and tunable fields of nested structs.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Versions : public Stage {
protected:
    Versions() { load({"versioned_v1"}); }

    GraftActor with(const std::string& component, const std::string& json) {
        const GraftActor actor = spawn("", "hero");
        must(world().add(actor, component));
        set(actor, component, "", json);
        return actor;
    }

    GraftActor wounded() {
        return with("v.Health",
                    R"({"percent": 42.5, "shield": 0.25, "hits": {"ab": 1, "cde": 10}})");
    }
};

constexpr std::string_view healthInPoints = R"({"points":426,"shield":25,"wounds":32})";

TEST_F(Versions, AMigrationFunctionCarriesAChangeOfMeaningOnce) {
    const GraftActor hero = wounded();
    must(rebuild({"versioned_v2"}));
    EXPECT_EQ(get(hero, "v.Health"), healthInPoints);
    EXPECT_TRUE(contains(hostLog(), "v.Health migrated (version 1 to 3, "));

    must(rebuild({"versioned_v3"}));
    EXPECT_EQ(get(hero, "v.Health"), healthInPoints);
}

TEST_F(Versions, AMigrationFunctionAlsoRunsOnWhatAnUnloadParked) {
    const GraftActor hero = wounded();
    must(runtime().unload("versioned"));
    install("versioned_v2", directory());
    must(runtime().load("versioned"));
    EXPECT_EQ(get(hero, "v.Health"), healthInPoints);
}

TEST_F(Versions, AMigrationFunctionAlsoRunsOnWhatASaveHolds) {
    const GraftActor hero = wounded();
    const Trace saves{must(world().saveBytes(host::SaveFormat::json)),
                      must(world().saveBytes(host::SaveFormat::snapshot))};
    must(rebuild({"versioned_v2"}));
    for (const std::string& save : saves) {
        must(world().destroy(hero));
        must(world().openBytes(save, "save"));
        EXPECT_EQ(get(hero, "v.Health"), healthInPoints);
    }
}

TEST_F(Versions, AHigherOneMigratesValuesEvenIfNoFieldHasChanged) {
    load({"dial_v1"});
    const GraftActor hero = with("dial.Dial", R"({"angle": 0.25})");
    EXPECT_EQ(must(rebuild({"dial_v2"})).migratedValues, 1U);
    EXPECT_EQ(get(hero, "dial.Dial", "angle"), "90.0");
}

TEST_F(Versions, AMigrationFunctionOfANestedStructRunsInEveryContainer) {
    const GraftActor hero =
        with("v.Bag", R"({"held": {"grade": "fine"}, "items": [{}, {"grade": "fine"}],
                                              "shelves": {"bare": null, "top": {"grade": "fine"}}})");
    must(rebuild({"versioned_v2"}));
    EXPECT_EQ(get(hero, "v.Bag", "held.grade") + get(hero, "v.Bag", "items[0].grade") +
                  get(hero, "v.Bag", "items[1].grade") + get(hero, "v.Bag", "shelves.top.grade"),
              "5155");
}

TEST_F(Versions, AMigrationFunctionThatAsksForWhatIsNotThereRefusesEvenUnderForce) {
    wounded();
    install("versioned_v3", directory());
    EXPECT_EQ(outcome(runtime().reload({}, host::Force::yes)),
              "exception: actor hero: migrate of v.Health failed: version 1 stored no \"percnt\" "
              "there (did you mean percent?)");
}

TEST_F(Versions, AFieldThatDoesNotFitAndThatTheFunctionIgnoresStillRefuses) {
    wounded();
    EXPECT_TRUE(contains(outcome(rebuild({"versioned_v4"})),
                         "data_loss: actor hero: v.Health.shield: 0.25 does not fit in int32"));
}

TEST_F(Versions, ALowerVersionIsRefusedUnlessForced) {
    const GraftActor hero = wounded();
    must(rebuild({"versioned_v2"}));
    EXPECT_TRUE(contains(
        outcome(rebuild({"versioned_v1"})),
        "data_loss: actor hero: version 3 of v.Health stored it, but this build has version 1"));
    must(runtime().reload({}, host::Force::yes));
    EXPECT_EQ(get(hero, "v.Health"), R"({"percent":42.5,"shield":25.0,"hits":{"ab":1,"cde":10}})");
}

TEST_F(Versions, ALowerVersionOfATypeThatWasRemovedGivesWayToForceToo) {
    const GraftActor hero = wounded();
    must(rebuild({"versioned_v2"}));
    must(rebuild({"versioned_v5"}));
    EXPECT_TRUE(contains(outcome(rebuild({"versioned_v1"})), "version 3 of v.Health stored it"));
    must(runtime().reload({}, host::Force::yes));
    EXPECT_EQ(get(hero, "v.Health", "shield"), "25.0");
}

TEST_F(Versions, WhatAVersionParkedReturnsToItAndIsNotConvertedAgain) {
    const GraftActor hero = wounded();
    must(rebuild({"versioned_v2"}));
    set(hero, "v.Health", "points", "123");
    install("versioned_v1", directory());
    must(runtime().reload({}, host::Force::yes));
    must(rebuild({"versioned_v2"}));
    EXPECT_EQ(get(hero, "v.Health", "points"), "123");
}

TEST_F(Versions, ATunableFieldOfANestedStructFollowsTheDefaultOfItsPlace) {
    const GraftActor hero =
        with("v.Bag", R"({"items": [{}, {"price": 100}], "shelves": {"top": {}}})");
    must(rebuild({"versioned_v5"}));
    EXPECT_EQ(get(hero, "v.Bag", "held"), R"({"price":200,"weight":1,"grade":"poor"})");
    EXPECT_EQ(get(hero, "v.Bag", "items[0].price"), "20");
    EXPECT_EQ(get(hero, "v.Bag", "items[1].price"), "100");
    EXPECT_EQ(get(hero, "v.Bag", "shelves.top.price"), "20");
    EXPECT_TRUE(
        contains(hostLog(), "held.price retuned, items.price retuned, shelves.price retuned"));
}

using Codecs = Versions;

TEST_F(Codecs, ShowAndKeepAClassWhosePrivateMembersChangePlaces) {
    const GraftActor hero = with("v.Route", R"({"home": [1, 2], "stops": [[3, 4]]})");
    set(hero, "v.Route", "stops[0][1]", "5");
    must(rebuild({"versioned_v2"}));
    EXPECT_EQ(get(hero, "v.Route"), R"({"home":[1,2],"stops":[[3,5]]})");

    must(runtime().unload("versioned"));
    must(runtime().load("versioned"));
    EXPECT_EQ(get(hero, "v.Route"), R"({"home":[1,2],"stops":[[3,5]]})");
}

TEST_F(Codecs, ThatPromiseTheirLayoutAreLeftInPlace) {
    const GraftActor hero = with("v.Cooldown", R"({"left": 2})");
    EXPECT_EQ(must(rebuild({"versioned_v2"})).migratedValues, 0U);
    step();
    EXPECT_EQ(get(hero, "v.Cooldown", "left"), "1.75");
}

TEST_F(Codecs, ThatRejectAValueRefuseTheReloadOrTheWrite) {
    const GraftActor hero = with("v.Route", R"({"home": [1, 2], "stops": [[-3, 4]]})");
    EXPECT_TRUE(contains(
        outcome(rebuild({"versioned_v2"})),
        "data_loss: actor hero: v.Route.stops[0]: Codec::decode threw an exception: off the map"));

    must(runtime().reload({}, host::Force::yes));
    EXPECT_TRUE(contains(outcome(world().set(hero, "v.Route", "home", host::Value::List{-1, 0})),
                         "off the map"));
    EXPECT_EQ(get(hero, "v.Route"), R"({"home":[1,2],"stops":[]})");
}

}  // namespace
}  // namespace graft::test
