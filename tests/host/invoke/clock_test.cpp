// Fixed steps, the time scale, cadence, level of detail, and random numbers.
#include "support/stage.hpp"

#include <cmath>

namespace graft::test {
namespace {

class Time : public Stage {
protected:
    Time() { load({"frame_v1"}); }

    Clock clock() const { return world().view().clock(); }
};

TEST_F(Time, FixedStepsComeFromAnAccumulatorAndTheTickCarriesTheRest) {
    spawn("f.Stepping", "x");
    must(clock().setFixedStep(0.2));
    must(world().step(0.1));
    must(world().step(0.35));
    EXPECT_EQ(trace(), (Trace{"x: late 0.1 0.1 0.5 0.1", "x: fixed 0.2 0.2", "x: fixed 0.2 0.4",
                              "x: late 0.35 0.45 0.25 0.35"}));
}

TEST_F(Time, FixedStepsNeverDriftAtTheUsualRates) {
    spawn("f.Stepping", "x");
    for (const int rate : {24, 30, 60, 144}) {
        for (int frame = 0; frame < 10 * rate; ++frame) {
            must(world().step(1.0 / rate));
        }
        EXPECT_EQ(trace("fixed").size(), 600U) << rate;
    }
    EXPECT_EQ(world().time(), 40);
}

TEST_F(Time, FixedStepsAreCappedAndTheDroppedTimeIsCounted) {
    spawn("f.Stepping", "x");
    must(clock().setFixedStep(0.25, 2));
    must(world().step(1.125));
    EXPECT_EQ(trace(),
              (Trace{"x: fixed 0.25 0.75", "x: fixed 0.25 1", "x: late 1.125 1.125 0.5 1.125"}));
    EXPECT_EQ(clock().droppedTime(), 0.5);
}

TEST_F(Time, AStepOfZeroMeansNoFixedSteps) {
    spawn("f.Stepping", "x");
    must(clock().setFixedStep(0));
    step();
    EXPECT_EQ(trace(), Trace{"x: late 0.25 0.25 0 0.25"});
}

TEST_F(Time, TheScaleAppliesFromTheNextFrameAndSurvivesAReload) {
    spawn("f.Stepping", "x");
    must(clock().setFixedStep(0.25));
    during("x: fixed 0.25 0.25", [&] { must(clock().setTimeScale(0.5)); });
    step(2);
    must(rebuild({"frame_v2"}));
    step();
    EXPECT_EQ(trace(), (Trace{"x: fixed 0.25 0.25", "x: late 0.25 0.25 0 0.25",
                              "x: late 0.125 0.375 0.5 0.25", "x: fixed 0.25 0.5",
                              "x: late 0.125 0.5 0 0.25"}));
}

TEST_F(Time, RefusesImpossibleSettings) {
    const Actor x = world().view().spawn("f.Plain");
    const std::uint64_t hash = world().hash();
    EXPECT_EQ(outcome(clock().setTimeScale(-1)),
              "invalid_argument: a time scale is from 0 to 1000, not -1");
    for (const GraftStatus status :
         {clock().setTimeScale(NAN).status(), clock().setFixedStep(1e-9).status(),
          clock().setFixedStep(NAN).status(), clock().setFixedStep(1, 0).status(),
          clock().setStartPolicy(Start{3}).status(), x.setLevelOfDetail(8).status()}) {
        EXPECT_EQ(status, GRAFT_ERROR_INVALID_ARGUMENT);
    }
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(Time, ACadenceLeavesOutUpdatesAndDtCoversTheGap) {
    step();
    spawn("f.Slow", "x");
    step(2);
    must(world().step(1));
    step(2);
    EXPECT_EQ(trace(), (Trace{"x: P 2 0.25", "x: P 3 0.25", "x: T 3 0.5", "x: P 4 1", "x: P 5 0.25",
                              "x: P 6 0.25", "x: T 6 1.5"}));
}

TEST_F(Time, ACadenceConcernsUpdateAlone) {
    load({"beats"});
    must(clock().setFixedStep(0.125));
    const GraftActor gong = spawn("b.Gong");
    step(7);
    EXPECT_EQ(get(gong, "b.Count"), R"({"updates":2,"fixed":14,"late":7})");
}

TEST_F(Time, ALevelOfDetailTakesEveryPowerOfTwoOfThoseAndOnlyForItsActor) {
    const Actor far = world().view().spawn({"f.Slow", "far"});
    spawn("f.Slow", "near");
    must(far.setLevelOfDetail(1));
    step(6);
    EXPECT_EQ(trace(), (Trace{"near: P 1 0.25", "far: P 2 0.5", "near: P 2 0.25", "near: P 3 0.25",
                              "near: T 3 0.75", "far: P 4 0.5", "near: P 4 0.25", "near: P 5 0.25",
                              "far: P 6 0.5", "near: P 6 0.25", "far: T 6 1.5", "near: T 6 0.75"}));
}

TEST_F(Time, ALevelOfDetailConcernsUpdateAlone) {
    must(clock().setFixedStep(0.25));
    must(world().view().spawn({"f.Early", "x"}).setLevelOfDetail(7));
    step();
    EXPECT_EQ(trace(), (Trace{"x: start", "x: fixedUpdate", "x: lateUpdate"}));
}

TEST_F(Time, OwedTimeSurvivesAReloadAndAChangeOfLevelButNotAStop) {
    const Actor x = world().view().spawn({"f.Plain", "x"});
    must(x.setLevelOfDetail(3));
    step(2);
    must(rebuild({"frame_v2"}));
    step();
    EXPECT_EQ(x.levelOfDetail(), 3U);
    must(x.setLevelOfDetail(0));
    step(2);
    EXPECT_EQ(trace(), (Trace{"x: P 4 1", "x: P 5 0.25"}));

    must(x.setLevelOfDetail(3));
    step();
    must(x.setActive(false));
    step();
    must(x.setActive(true));
    step();
    EXPECT_EQ(trace(), Trace{"x: P 8 0.25"});
}

TEST_F(Time, RandomNumbersAreSplitMix64AndGoOnAcrossAReload) {
    host::World& seeded = runtime().createWorld({.seed = 1234567});
    EXPECT_EQ(seeded.view().random().bits(), 6457827717110365317U);
    must(rebuild({"frame_v2"}));
    world().view().random().bits();
    EXPECT_EQ(seeded.view().random().bits(), 3203168211198807973U);

    const Random random = world().view().random();
    must(random.seed(1234567));
    EXPECT_EQ(random.below(100), 35U);
    EXPECT_NEAR(random.between(10, 20), 11.736, 0.001);
}

}  // namespace
}  // namespace graft::test
