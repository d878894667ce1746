#include "host/types/every_kind.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

constexpr std::string_view everyKindMigrated =
    R"({"flag":true,"small":-100,"big":18446744073709551615,"real":0.10000000149011612,"colour":"green",)"
    R"("traits":["fast","shy"],"friend1":"#0:1","held":{"weight":1.5,"amount":2,"name":"sword"},)"
    R"("grid":[[1,2],[3,-4]],)"
    R"("belt":[{"weight":1.5,"amount":3,"name":"rope"},{"weight":1.5,"amount":4,"name":"torch"},)"
    R"({"weight":1.5,"amount":1,"name":"thing"}],)"
    R"("text":"Grüße \u0000 \"世界\"\n","bag":[{"weight":1.5,"amount":5,"name":"apple"}],)"
    R"("bits":[true,false,true],"spare":{"weight":1.5,"amount":6,"name":"key"},"maybe":[null],)"
    R"("choice":{"k.Item":{"weight":1.5,"amount":7,"name":"coin"}},)"
    R"("prices":{"a":{"weight":1.5,"amount":8,"name":"ale"},"b":{"weight":1.5,"amount":9,"name":"bun"}},)"
    R"("palettes":[[-1,["blue"]],[10,["red","green"]]]})";

class KindMigration : public Stage {
protected:
    KindMigration() {
        load({"kinds_v1"});
        set(spawn("k.Thing", "thing"), "k.Everything", "", everyKind);
    }

    std::string everything() const { return get(named("thing"), "k.Everything"); }
};

TEST_F(KindMigration, FollowsNamesThroughNestedTypesAndContainers) {
    const std::string words = describe(must(rebuild({"kinds_v2"}))).at(1);
    EXPECT_EQ(everything(), everyKindMigrated);
    EXPECT_TRUE(contains(words, "bag.weight added, bag.amount renamed from count"));
    EXPECT_TRUE(contains(words, "bag.cursed parked"));
    // The log has only the first few changes, and those that lose data.
    const std::string log = hostLog();
    EXPECT_TRUE(contains(log, "small converted from int32 to int64"));
    EXPECT_TRUE(contains(log, "bag.cursed parked"));
    EXPECT_FALSE(contains(log, "bag.weight added"));
}

TEST_F(KindMigration, GivesTheSameResultByWayOfParking) {
    must(runtime().unload("kinds"));
    must(runtime().load("kinds"));
    EXPECT_EQ(everything(), everyKind);

    must(runtime().unload("kinds"));
    install("kinds_v2", directory());
    must(runtime().load("kinds"));
    EXPECT_EQ(everything(), everyKindMigrated);
}

TEST_F(KindMigration, RefusesToLoseAValueAndNamesTypeFieldAndActor) {
    const std::uint64_t hash = world().hash();
    EXPECT_TRUE(contains(outcome(rebuild({"kinds_v3"})),
                         "data_loss: actor thing: k.Everything.palettes[0][0]: expected one of "
                         "red, green, found \"blue\""));
    EXPECT_EQ(world().hash(), hash);

    set(named("thing"), "k.Everything", "", R"({"palettes": [], "small": 128})");
    EXPECT_TRUE(
        contains(outcome(runtime().reload()), "k.Everything.small: 128 does not fit in int8"));

    set(named("thing"), "k.Everything", "small", "127");
    must(runtime().reload());
    EXPECT_EQ(get(named("thing"), "k.Everything", "small"), "127");
}

class Evolution : public Stage {
protected:
    Evolution() {
        load({"evolving_v1"});
        scene(R"({"name": "knight", "archetype": "e.Knight",
                  "components": {"e.Stats": {"hitPoints": 77}, "e.Shield": {"strength": 9}}})");
    }

    GraftActor knight() const { return named("knight"); }
};

TEST_F(Evolution, FormerNamesCarryFieldsTypesAndArchetypes) {
    must(rebuild({"evolving_v2"}));
    EXPECT_EQ(get(knight(), "e.Attributes"), R"({"hp":77,"speed":5,"luck":1})");
    EXPECT_EQ(must(world().count("e.Paladin")), 1U);
    EXPECT_TRUE(contains(hostLog(),
                         "e.Attributes migrated (renamed from e.Stats, hp renamed from hitPoints); "
                         "e.Paladin renamed from e.Knight"));
}

TEST_F(Evolution, GoingBackToAnOlderBuildTakesItsRenamesBack) {
    for (int round = 0; round < 2; ++round) {
        must(rebuild({"evolving_v2"}));
        EXPECT_EQ(get(knight(), "e.Attributes", "hp"), "77");
        must(rebuild({"evolving_v1"}));
        step();
        EXPECT_EQ(get(knight(), "e.Stats", "hitPoints"), "77");
        EXPECT_EQ(must(world().count("e.Knight")), 1U);
        EXPECT_TRUE(must(world().parked()).empty());
    }
}

TEST_F(Evolution, OnlyTunableFieldsThatHoldTheOldDefaultTakeTheNew) {
    const GraftActor tuned = spawn("e.Knight");
    set(tuned, "e.Stats", "speed", "8");
    const GraftActor boss = spawn("e.Boss");

    must(rebuild({"evolving_v3"}));
    EXPECT_EQ(get(knight(), "e.Stats"), R"({"hitPoints":77,"speed":6,"luck":1})");
    EXPECT_EQ(get(tuned, "e.Stats", "speed"), "8");
    EXPECT_EQ(get(boss, "e.Stats", "speed"), "30");
    EXPECT_TRUE(contains(hostLog(), "speed retuned"));

    must(runtime().unload("evolving"));
    install("evolving_v1", directory());
    must(runtime().load("evolving"));
    EXPECT_EQ(get(boss, "e.Stats", "speed"), "20");
}

/// As the first build of `evolving` has it.
struct FirstStats {
    int hitPoints = 10;
    int speed = 5;
    int luck = 1;
};
GRAFT_TYPE(FirstStats, "e.Stats", hitPoints, speed, luck);

TEST_F(Evolution, TunableFieldsOfPoolsAndPrefabsTakeTheNewDefaultToo) {
    const World first = viewOf("evolving");
    must(first.pool("usual").create({"e.Knight", 1}, FirstStats{.hitPoints = 3}));
    must(first.pool("tuned").create({"e.Knight", 1}, FirstStats{.speed = 8}));
    must(world().loadSceneText(
        R"({"prefabs": {"Squire": {"components": {"e.Stats": {"hitPoints": 3}}}}})", "level"));

    must(rebuild({"evolving_v3"}));
    const World view = world().view();
    EXPECT_EQ(get(view.acquire("usual").handle(), "e.Stats"),
              R"({"hitPoints":3,"speed":6,"luck":1})");
    EXPECT_EQ(get(view.acquire("tuned").handle(), "e.Stats", "speed"), "8");
    EXPECT_EQ(get(spawn("Squire"), "e.Stats", "speed"), "6");
}

TEST_F(Evolution, ARenameIsNeverGuessedButTheParkedValueReturnsWithItsField) {
    must(rebuild({"evolving_v4"}));
    EXPECT_EQ(get(knight(), "e.Stats", "hp"), "10");
    EXPECT_TRUE(contains(hostLog(), "hp added, hitPoints parked"));
    const GraftActor newcomer = spawn("e.Knight");

    must(rebuild({"evolving_v1"}));
    EXPECT_EQ(get(knight(), "e.Stats", "hitPoints"), "77");
    EXPECT_EQ(get(newcomer, "e.Stats", "hitPoints"), "10");
}

TEST_F(Evolution, AFormerNameDeclaredOneBuildLateReclaimsTheParkedValue) {
    must(rebuild({"evolving_v4"}));
    must(rebuild({"evolving_v5"}));
    EXPECT_EQ(get(knight(), "e.Stats", "hp"), "77");
}

TEST_F(Evolution, ATypeAndAnArchetypeThatAreRenamedLateReclaimTheirValuesAndActors) {
    const GraftActor squire = spawn("");
    must(world().add(squire, "e.Stats"));
    set(squire, "e.Stats", "luck", "3");
    must(rebuild({"evolving_v6"}));
    EXPECT_TRUE(contains(hostLog(), "e.Knight is not declared any more, but its actors live on"));
    must(world().add(knight(), "e.Attributes"));
    set(spawn("e.Paladin", "new"), "e.Attributes", "hp", "55");

    must(rebuild({"evolving_v2"}));
    step();
    EXPECT_TRUE(contains(hostLog(),
                         "e.Attributes migrated (reclaimed from e.Stats in 2 values); e.Paladin "
                         "renamed from e.Knight"));
    EXPECT_EQ(get(knight(), "e.Attributes", "hp"), "77");
    EXPECT_EQ(get(knight(), "e.Shield", "strength"), "9");
    EXPECT_EQ(get(squire, "e.Attributes", "luck"), "3");
    EXPECT_EQ(get(named("new"), "e.Attributes", "hp"), "55");
    EXPECT_EQ(must(world().count("e.Paladin")), 2U);
    EXPECT_TRUE(must(world().parked()).empty());
    EXPECT_EQ(must(runtime().reload({"evolving"})).migratedValues, 0U);
}

TEST_F(Evolution, ParkedFieldsEndWithTheirActor) {
    must(rebuild({"evolving_v4"}));
    must(world().destroy(knight()));
    const GraftActor successor = spawn("e.Knight");
    must(rebuild({"evolving_v1"}));
    EXPECT_EQ(get(successor, "e.Stats", "hitPoints"), "10");
}

TEST_F(Evolution, AnArchetypeGainsAtTheFirstFlushAndParksWhatItLoses) {
    must(rebuild({"evolving_v4"}));
    EXPECT_EQ(trace(), Trace{});
    EXPECT_TRUE(contains(get(knight(), "e.Shield"), "absent"));
    step();
    EXPECT_EQ(trace(),
              (Trace{"knight: Cape.awake", "knight: Cape.start", "knight: Cape.onEnable"}));

    const GraftActor newcomer = spawn("e.Knight");
    must(world().remove(knight(), "e.Cape"));
    must(rebuild({"evolving_v5"}));
    step();
    EXPECT_EQ(get(knight(), "e.Shield", "strength"), "9");
    EXPECT_EQ(get(newcomer, "e.Shield", "strength"), "3");
    EXPECT_TRUE(contains(get(knight(), "e.Cape"), "absent"));
}

TEST_F(Evolution, AnIdleInstanceFollowsItsArchetypeAndBringsNothingParkedIntoItsNextLife) {
    const World view = world().view();
    must(view.pool("e.Knight").create({.size = 1}));
    const Actor first = view.acquire("e.Knight");
    set(first.handle(), "e.Shield", "strength", "50");
    must(first.destroy());

    must(rebuild({"evolving_v4"}));
    const GraftActor second = view.acquire("e.Knight", {.name = "second"}).handle();
    EXPECT_EQ(trace(),
              (Trace{"second: Cape.awake", "second: Cape.start", "second: Cape.onEnable"}));
    must(rebuild({"evolving_v5"}));
    step();
    EXPECT_EQ(get(second, "e.Shield", "strength"), "3");
}

TEST_F(Evolution, AnAttachedComponentIsKeptWhenTheArchetypeGainsIt) {
    must(world().add(knight(), "e.Cape"));
    set(knight(), "e.Cape", "length", "40");
    trace();
    must(rebuild({"evolving_v4"}));
    step();
    EXPECT_EQ(trace(), Trace{});
    EXPECT_EQ(get(knight(), "e.Cape", "length"), "40");
}

}  // namespace
}  // namespace graft::test
