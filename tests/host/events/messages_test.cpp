#include "fixtures/tracer.hpp"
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

TEST_F(Messages, ThoseThatHadToWaitAreCountedOnceEach) {
    const GraftActor x = given("t.Single", "x");
    for (int i = 0; i < 8; ++i) {
        during("x: A.onMessage " + std::to_string(i), [&, i] { must(ping(x, i + 1)); });
    }
    must(ping(x, 0));
    step(2);
    EXPECT_EQ(typed().clock().postponedMessages(), 1U);
}

TEST_F(Messages, AFloodIsRefusedByName) {
    const Actor x = typed(given("", "x"));
    std::size_t accepted = 0;
    while (x.send(tracer::Sky{})) {
        ++accepted;
    }
    EXPECT_EQ(outcome(typed().lastFailure()), "over_limit: 4194304 messages are queued already");
    EXPECT_EQ(accepted, 4194304U);
}

TEST_F(Messages, AreEmittedToLiveSubscribersInTheOrderOfSubscribing) {
    for (const char* name : {"deaf", "last", "first", "inactive", "fickle"}) {
        given("t.Single", name);
    }
    for (const char* name : {"first", "inactive", "fickle", "last", "first"}) {
        must(typed().find(name).subscribe<tracer::Ping>());
    }
    must(world().setActive(named("inactive"), false));
    must(typed().emit(tracer::Ping{1, ""}));
    must(typed().emit(tracer::Sky{}));
    must(ping(named("deaf"), 2));
    during("first: A.onMessage 1", [&] {
        must(typed().find("fickle").unsubscribe<tracer::Ping>());
        must(typed().find("deaf").subscribe<tracer::Ping>());
    });
    step();
    EXPECT_EQ(trace("onMessage"),
              (Trace{"first: A.onMessage 1", "last: A.onMessage 1", "deaf: A.onMessage 2"}));
}

TEST_F(Messages, ABroadcastThatWaitsForASubscriberKeepsItsParkedFields) {
    must(rebuild({"tracer_v2"}));
    must(world().emit("t.Ping", host::Value::Object{{"extra", 2.0}}));
    must(rebuild({"tracer_v1"}));
    const Actor late = typed().spawn({.archetype = "t.Single", .start = Start::nextFrame});
    must(late.subscribe<tracer::Ping>());
    must(typed().producers().deliver(Queue::messages));
    EXPECT_EQ(must(world().parked()), (std::vector<host::Parked>{{"t.Ping", "extra", 1}}));
}

TEST_F(Messages, SendNowDeliversBeforeItReturnsAndAheadOfTheQueue) {
    const Actor p = typed(given("t.Pair", "p"));
    must(ping(p.handle(), 1));
    during("p: A.onMessage 2", [&] { must(p.sendNow(tracer::Ping{3, ""})); });
    must(p.sendNow(tracer::Ping{2, ""}));
    EXPECT_EQ(trace(), (Trace{"p: A.onMessage 2", "p: A.onMessage 3", "p: B.onMessage 3",
                              "p: B.onMessage 2"}));
}

TEST_F(Messages, ThatTheEmbedderSendsCarryItsPeerId) {
    must(world().send(given("t.Single", "x"), "t.Ping", host::Value::Object{{"number", 1}}, 6));
    step();
    EXPECT_EQ(trace("onMessage"), Trace{"x: A.onMessage 1 from peer 6"});
}

TEST_F(Messages, SubscriptionsAndPeersSurviveAReload) {
    const Actor x = typed(given("t.Single", "x"));
    must(x.subscribe<tracer::Ping>());
    must(typed().producers().sendFrom(7, x, tracer::Ping{1, "a"}));
    must(typed().producers().emitFrom(8, tracer::Ping{2, "b"}));
    must(rebuild({"tracer_v2"}));
    must(world().emit("t.Ping", host::Value::Object{{"number", 3}}, 9));
    step();
    EXPECT_EQ(trace("onMessage"),
              (Trace{"x: A.onMessage 1a from peer 7", "x: A.onMessage 2b from peer 8",
                     "x: A.onMessage 3 from peer 9"}));
}

TEST_F(Messages, ADeliveryDoesNotNestAndEmptyingTheQueueStopsIt) {
    const GraftActor p = given("t.Pair", "p");
    must(ping(p, 1));
    must(ping(p, 2));
    during("p: A.onMessage 1", [&] {
        must(ping(p, 3));
        EXPECT_EQ(outcome(typed().producers().deliver(Queue::messages)),
                  "wrong_phase: messages are being delivered already");
        must(typed().producers().clear(Queue::messages));
    });
    step();
    EXPECT_EQ(trace(),
              (Trace{"p: A.onMessage 1", "p: B.onMessage 1", "p: A.update", "p: B.update"}));
}

}  // namespace
}  // namespace graft::test
