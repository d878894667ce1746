#include "support/stage.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <span>

namespace graft::test {
namespace {

class Ticks : public Stage {
protected:
    Ticks() { load({"ticks", "plain_c"}); }

    std::vector<GraftActor> spawnMany(std::string_view archetype, std::size_t count) {
        std::vector<GraftActor> actors(count);
        std::generate(actors.begin(), actors.end(), [&] { return spawn(archetype); });
        return actors;
    }

    void plot(GraftActor meddler, const char* deed, GraftActor victim) {
        must(world().set(
            meddler, "ticks.Meddler", "",
            host::Value::Object{{"deed", deed}, {"victim", host::Value::Handle{victim}}}));
    }
};

TEST_F(Ticks, CarryTheClock) {
    const GraftActor watch = spawn("ticks.Watch");
    step(2);
    must(world().step(0.125));
    EXPECT_EQ(get(watch, "ticks.Clock"), R"({"dt":0.125,"frame":3,"time":0.625})");
}

TEST_F(Ticks, RefuseAFrameOfImpossibleLength) {
    EXPECT_EQ(outcome(world().step(-1)),
              "invalid_argument: a frame lasts from 0 to 3600 seconds, not -1");
    EXPECT_FALSE(world().step(std::numeric_limits<double>::quiet_NaN()));
    EXPECT_EQ(world().frame(), 0U);
}

TEST_F(Ticks, CrossTheBoundaryOnceForEachTile) {
    const std::vector<GraftActor> actors = spawnMany("c.Thing", 8 + 32 + 128 + 4 * 512);
    step();
    std::set<std::string> batches;
    for (const GraftActor actor : actors) {
        ASSERT_EQ(get(actor, "c.Counter", "ticks"), "1");
        batches.insert(get(actor, "c.Counter", "batch"));
    }
    EXPECT_EQ(batches, (std::set<std::string>{"1", "2", "3", "4", "5", "6", "7"}));
}

TEST_F(Ticks, ReachExactlyTheRunningRowsOfTilesWithHoles) {
    const std::vector<GraftActor> actors = spawnMany("ticks.Plain", 1500);
    for (std::size_t i = 0; i < actors.size(); ++i) {
        must(i % 7 == 0 ? world().destroy(actors[i]) : world().setActive(actors[i], i % 3 != 0));
    }
    const std::vector<GraftActor> refill = spawnMany("ticks.Plain", 100);
    step(2);
    for (std::size_t i = 0; i < actors.size(); ++i) {
        if (i % 7 != 0) {
            ASSERT_EQ(get(actors[i], "ticks.Total", "sum"), i % 3 != 0 ? "2" : "0") << i;
        }
    }
    for (const GraftActor actor : refill) {
        ASSERT_EQ(get(actor, "ticks.Total", "sum"), "2");
    }
}

TEST_F(Ticks, FindSiblingsWhereverTheyAreStored) {
    scene(R"({"name": "without", "archetype": "ticks.Plain"},
             {"name": "attached", "archetype": "ticks.Plain", "components": {"ticks.Bonus": {}}},
             {"name": "declared", "archetype": "ticks.Lucky"},
             {"name": "removed", "archetype": "ticks.Lucky"},
             {"name": "late", "archetype": "ticks.Idle", "components": {"ticks.Adder": {"start": 5}}},
             {"name": "loose", "components": {"ticks.Adder": {}, "ticks.Bonus": {"amount": 20}, "ticks.Total": {}}})");
    must(world().remove(named("removed"), "ticks.Bonus"));
    step();
    Trace sums;
    for (const char* name : {"without", "attached", "declared", "removed", "late", "loose"}) {
        sums.push_back(get(named(name), "ticks.Total", "sum"));
    }
    EXPECT_EQ(sums, (Trace{"1", "11", "101", "1", "5", "21"}));
}

TEST_F(Ticks, SkipALaterRowThatAnEarlierOneStops) {
    const std::vector<GraftActor> actors = spawnMany("ticks.Meddling", 8);
    plot(actors[0], "destroy", actors[1]);
    plot(actors[2], "deactivate", actors[4]);
    plot(actors[3], "disable", actors[6]);
    step();
    EXPECT_EQ(trace(), Trace{host::formatHandle(actors[1]) + ": never ticked"});
    Trace ticks;
    for (const GraftActor actor : std::span(actors).subspan(2)) {
        ticks.push_back(get(actor, "ticks.Meddler", "ticks"));
    }
    EXPECT_EQ(ticks, (Trace{"1", "1", "0", "1", "0", "1"}));
}

TEST_F(Ticks, KeepTheirPointersWhileAHookGrowsTheTable) {
    const std::vector<GraftActor> actors = spawnMany("ticks.Meddling", 3);
    plot(actors[0], "spawnMany", 0);
    step();
    EXPECT_EQ(world().count(), 2003U);
    EXPECT_EQ(get(actors[0], "ticks.Meddler", "ticks"), "1");
    EXPECT_EQ(get(actors[2], "ticks.Meddler", "ticks"), "1");
}

TEST_F(Ticks, GoComponentByComponentAndReachAttachedOnesLast) {
    load({"tracer_v1"});
    scene(
        R"({"name": "p", "archetype": "t.Pair", "components": {"t.C": {}}}, {"name": "q", "archetype": "t.Pair"})");
    trace();
    during("p: A.update", [&] { EXPECT_TRUE(contains(outcome(world().step(1)), "wrong_phase")); });
    step();
    EXPECT_EQ(trace(),
              (Trace{"p: A.update", "q: A.update", "p: B.update", "q: B.update", "p: C.update"}));
}

TEST_F(Ticks, GetValuesAtTheirAlignment) {
    load({"kinds_v1"});
    for (const GraftActor actor : spawnMany("", 50)) {
        must(world().add(actor, "k.Aligned"));
        set(actor, "k.Aligned", "misplaced", "true");
        step();
        ASSERT_EQ(get(actor, "k.Aligned", "misplaced"), "false");
    }
}

TEST_F(Ticks, GiveFixedUpdateAndLateUpdateTheirSiblingsToo) {
    load({"beats"});
    must(world().view().clock().setFixedStep(0.125));
    const GraftActor plain = spawn("b.Drum");
    const GraftActor striding = spawn("b.Drum");
    must(world().add(striding, "b.Stride"));
    step();
    EXPECT_EQ(get(plain, "b.Count"), R"({"updates":1,"fixed":2,"late":1})");
    EXPECT_EQ(get(striding, "b.Count"), R"({"updates":1,"fixed":20,"late":10})");
}

}  // namespace
}  // namespace graft::test
