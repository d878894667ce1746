#include "support/stage.hpp"

namespace graft::test {
namespace {

using Messages = TracerStage;

TEST_F(Messages, ArriveInOrderBeforeTheUpdate) {
    const GraftActor p = given("t.Pair", "p");
    must(ping(p, 1));
    must(ping(p, 2));
    EXPECT_EQ(trace(), Trace{});
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.onMessage 1", "p: B.onMessage 1", "p: A.onMessage 2",
                              "p: B.onMessage 2", "p: A.update", "p: B.update"}));
}

TEST_F(Messages, SentInAnUpdateArriveInTheSameFrameAfterAFlush) {
    given("t.Single", "x");
    during("x: A.update", [&] { must(ping(spawn("t.Single", "y"), 1)); });
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.update", "y: A.awake", "y: added A", "y: created", "y: A.start",
                              "y: A.onActivate", "y: A.onEnable", "y: A.onMessage 1"}));
}

TEST_F(Messages, AHandlerMayQueueManyWithoutHarmingItsPayload) {
    const GraftActor x = given("t.Single", "x");
    const GraftActor deaf = given("", "deaf");
    during("x: A.onMessage 1", [&] {
        for (int i = 0; i < 5000; ++i) {
            must(ping(deaf, 2));
        }
    });
    must(ping(x, 1));
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.onMessage 1", "x: A.update"}));
}

TEST_F(Messages, AnEndlessExchangeIsSpreadOverFramesAndNothingIsLost) {
    const GraftActor x = given("t.Single", "x");
    for (int i = 0; i < 20; ++i) {
        during("x: A.onMessage " + std::to_string(i), [&, i] { must(ping(x, i + 1)); });
    }
    must(ping(x, 0));
    step();
    EXPECT_EQ(trace().back(), "x: A.onMessage 15");
    step();
    EXPECT_EQ(trace(), (Trace{"x: A.onMessage 16", "x: A.onMessage 17", "x: A.onMessage 18",
                              "x: A.onMessage 19", "x: A.onMessage 20", "x: A.update"}));
}

TEST_F(Messages, AFanOutStopsWhenItsTargetDies) {
    const GraftActor p = given("t.Pair", "p");
    during("p: A.onMessage 1", [&] { must(world().destroy(p)); });
    must(ping(p, 1));
    must(ping(p, 2));
    step();
    EXPECT_EQ(trace(), (Trace{"p: A.onMessage 1", "p: destroyed", "p: removed A", "p: A.onDisable",
                              "p: B.onDisable", "p: A.onDeactivate", "p: B.onDeactivate",
                              "p: A.onDestroy", "p: B.onDestroy"}));
}

TEST_F(Messages, ASendToAnActorThatIsNotLiveSaysSo) {
    const GraftActor x = spawn("t.Single", "x");
    must(world().setActive(x, false));
    EXPECT_EQ(outcome(ping(x, 1)), "not_live: x: the actor is inactive or its layer is withheld");
}

}  // namespace
}  // namespace graft::test
