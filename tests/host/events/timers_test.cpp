#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

#include <cmath>

namespace graft::test {
namespace {

using tracer::Ping;

class Timers : public TracerStage {
protected:
    Actor x() const { return typed(x_); }

    /// The numbers that arrive in each of the next frames, which last 0.25 s.
    Trace heardIn(int frames) {
        Trace heard;
        for (int frame = 0; frame < frames; ++frame) {
            step();
            heard.emplace_back();
            for (const std::string& line : trace("onMessage")) {
                heard.back() += line.substr(line.rfind(' ') + 1);
            }
        }
        return heard;
    }

private:
    GraftActor x_ = given("t.Single", "x");
};

TEST_F(Timers, FireInTheOrderOfTheirTimesBeforeQueuedMessagesAndUpdates) {
    must(ping(x().handle(), 9));
    x().sendAfter(0.25, Ping{2, ""});
    x().sendAfter(0.1, Ping{1, ""});
    x().sendAfter(0.25, Ping{3, ""});
    x().sendAfter(0.26, Ping{4, ""});
    step(2);
    EXPECT_EQ(trace(),
              (Trace{"x: A.onMessage 1", "x: A.onMessage 2", "x: A.onMessage 3", "x: A.onMessage 9",
                     "x: A.update", "x: A.onMessage 4", "x: A.update"}));
}

TEST_F(Timers, RepeatOnceForEachPeriodUpToALimitAFrame) {
    const Timer slow = x().sendAfter(0.5, Ping{1, ""}, 0.1);
    EXPECT_EQ(heardIn(4), (Trace{"", "1", "11", "111"}));
    must(x().cancel(slow));
    must(x().cancel(slow));
    x().sendAfter(0, Ping{2, ""}, 1e-12);
    EXPECT_EQ(heardIn(2), (Trace{std::string(16, '2'), std::string(16, '2')}));
}

TEST_F(Timers, AHandlerMayCancelItsOwnOrALaterOneAndOneThatItStartsWaits) {
    const std::string text(40, '.');
    const Timer first = x().sendAfter(0.1, Ping{1, text}, 0.1);
    const Timer second = x().sendAfter(0.2, Ping{2, ""});
    during("x: A.onMessage 1" + text, [&] {
        must(x().cancel(first));
        must(x().cancel(second));
        x().sendAfter(0, Ping{3, ""});
    });
    step(2);
    EXPECT_EQ(trace(),
              (Trace{"x: A.onMessage 1" + text, "x: A.update", "x: A.onMessage 3", "x: A.update"}));
}

TEST_F(Timers, WaitForAnActorThatIsNotLiveAndThenFireOnce) {
    x().sendAfter(0.25, Ping{1, ""}, 0.5);
    must(x().setActive(false));
    EXPECT_EQ(heardIn(6), Trace(6));
    must(x().setActive(true));
    EXPECT_EQ(heardIn(3), (Trace{"1", "", "1"}));
}

TEST_F(Timers, RunOnWorldTime) {
    x().sendAfter(0.25, Ping{1, ""});
    must(typed().clock().setPaused(true));
    EXPECT_EQ(heardIn(2), Trace(2));
    must(typed().clock().setPaused(false));
    must(typed().clock().setTimeScale(0.5));
    EXPECT_EQ(heardIn(2), (Trace{"", "1"}));
}

TEST_F(Timers, EndWithTheirActorAndSoDoSubscriptions) {
    const std::uint64_t hash = world().hash();
    const Actor y = typed().spawn("t.Single");
    y.sendAfter(1, Ping{}, 1);
    must(y.subscribe<Ping>());
    must(y.destroy());
    EXPECT_EQ(world().hash(), hash);
    EXPECT_FALSE(y.sendAfter(1, Ping{}));
}

TEST_F(Timers, SurviveAReloadAndAnUnloadWithTheirPayloads) {
    x().sendAfter(0.5, Ping{1, "a"}, 0.5);
    step();
    must(rebuild({"tracer_v2"}));
    EXPECT_EQ(heardIn(1), Trace{"1a"});
    must(runtime().unload("tracer"));
    step(5);
    must(runtime().load("tracer"));
    EXPECT_EQ(heardIn(3), (Trace{"1a", "", "1a"}));
}

TEST_F(Timers, RefuseAnImpossibleTime) {
    EXPECT_FALSE(x().sendAfter(-1, Ping{}));
    EXPECT_EQ(outcome(typed().lastFailure()),
              "invalid_argument: a timer waits from 0 to 1000000000 seconds, not -1");
    EXPECT_FALSE(x().sendAfter(1, Ping{}, NAN) || x().sendAfter(INFINITY, Ping{}));
}

TEST_F(Timers, ThoseThatWaitedStillFireInTheOrderOfTheirTimes) {
    x().sendAfter(0.2, Ping{2, ""});
    x().sendAfter(0.1, Ping{1, ""});
    must(x().setActive(false));
    step(2);
    must(x().setActive(true));
    EXPECT_EQ(heardIn(1), Trace{"12"});
}

TEST_F(Timers, OfManyThatWaitOnlyThoseOfTheActorsThatWakeFire) {
    std::vector<GraftActor> sleepers;
    for (int number = 0; number < 6; ++number) {
        const Actor sleeper =
            typed().spawn({.archetype = "t.Single", .layer = number == 5 ? "attic" : ""});
        sleeper.sendAfter(0.2 - 0.01 * number, Ping{number, ""});
        must(number == 5 ? typed().setPresented("attic", false) : sleeper.setActive(false));
        sleepers.push_back(sleeper.handle());
    }
    EXPECT_EQ(heardIn(2), (Trace{"", ""}));
    must(world().setActive(sleepers[2], true));
    EXPECT_EQ(heardIn(2), (Trace{"2", ""}));

    must(world().setActive(sleepers[0], true));
    must(world().setActive(sleepers[0], false));
    EXPECT_EQ(heardIn(1), Trace{""});
    must(world().setPresented("attic", true));
    must(world().setActive(sleepers[1], true));
    EXPECT_EQ(heardIn(1), Trace{"51"});

    must(world().openBytes(must(world().saveBytes(host::SaveFormat::snapshot)), "save"));
    EXPECT_EQ(heardIn(1), Trace{""});
    must(world().destroy(sleepers[3]));
    must(world().setActive(sleepers[0], true));
    must(world().setActive(sleepers[4], true));
    EXPECT_EQ(heardIn(2), (Trace{"40", ""}));
}

}  // namespace
}  // namespace graft::test
