// The queues that producers fill: contacts, animation events and previews.
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Produced : public TracerStage {
protected:
    Producers producers() const { return world().view().producers(); }
    Actor a() const { return {world().view().context(), a_}; }
    Actor b() const { return {world().view().context(), b_}; }

    /// What the next frames bring, without the updates.
    Trace events(int frames = 1) {
        trace();
        step(frames);
        Trace lines = trace();
        std::erase_if(lines, [](const std::string& line) { return line.ends_with(".update"); });
        return lines;
    }

    void givenTouching() {
        must(producers().touch({{a()}, {b()}}));
        step();
    }

private:
    GraftActor a_ = given("t.Single", "a");
    GraftActor b_ = given("t.Single", "b");
};

using Contacts = Produced;
using Markers = Produced;
using Previews = Produced;

TEST_F(Contacts, BothHearEnterThenStayOnceAFrameThenExit) {
    must(producers().touch({{b()}, {a()}, {1, 0, 0}, {0, 2, 0}, 3}));
    must(producers().correct(b(), {0, 0, 4}));
    EXPECT_EQ(events(), (Trace{"b: A.onCollision enter a at 1 along 2 by 3",
                               "a: A.onCollision enter b at 1 along -2 by 3",
                               "b: A.onCollisionCorrection 4"}));

    must(producers().touch({{a()}, {b()}, {5, 0, 0}, {0, 6, 0}, 7}));
    EXPECT_EQ(events(), (Trace{"b: A.onCollision stay a at 5 along -6 by 7",
                               "a: A.onCollision stay b at 5 along 6 by 7"}));

    must(producers().separate({a()}, {b()}));
    must(producers().separate({a()}, {b()}));
    EXPECT_EQ(events(2), (Trace{"b: A.onCollision exit a at 5 along -6 by 7",
                                "a: A.onCollision exit b at 5 along 6 by 7"}));
}

TEST_F(Contacts, APairThatNobodyHasHeardStaysAndExitsForALaterListener) {
    const Actor c = typed(must(world().spawn({.name = "c"})));
    const Actor d = typed(must(world().spawn({.name = "d"})));
    const Actor e = typed(must(world().spawn({.name = "e"})));
    must(producers().touch({{c}, {d}}));
    must(producers().touch({{d}, {e}}));
    EXPECT_EQ(events(3), Trace{});

    must(world().add(c.handle(), "t.A"));
    EXPECT_EQ(events(), Trace{"c: A.onCollision stay d"});
    must(d.setActive(false));
    EXPECT_EQ(events(2), Trace{"c: A.onCollision exit d"});
    must(d.setActive(true));
    must(world().add(e.handle(), "t.A"));
    EXPECT_EQ(events(2), Trace{}) << "that pair has ended too";
}

TEST_F(Contacts, EachPairOfCollidersCountsAndATriggerFiresForAnyKind) {
    must(typed().clock().setFixedStep(0));
    must(producers().touch({{a(), 1}, {b(), 0, ColliderKind::staticBody}}));
    must(producers().touch({{a(), 2, ColliderKind::trigger}, {b(), 0, ColliderKind::staticBody}}));
    must(producers().touch({{a(), 2, ColliderKind::trigger}, {b(), 1, ColliderKind::trigger}}));
    EXPECT_EQ(events(), (Trace{"a: A.onCollision enter b 1/0", "b: A.onCollision enter a 0/1",
                               "a: A.onTrigger enter b 2/0", "b: A.onTrigger enter a 0/2",
                               "a: A.onTrigger enter b 2/1", "b: A.onTrigger enter a 1/2"}));
}

TEST_F(Contacts, TheSecondStillHearsIfTheFirstDestroysItself) {
    must(producers().touch({{a()}, {b()}}));
    during("a: A.onCollision enter b", [&] { must(a().destroy()); });
    step(2);
    EXPECT_EQ(trace("onCollision"),
              (Trace{"a: A.onCollision enter b", "b: A.onCollision enter gone",
                     "b: A.onCollision exit gone"}));
}

TEST_F(Contacts, ASideThatWasDeactivatedHearsItsExitWhenItIsLiveAgain) {
    givenTouching();
    must(a().setActive(false));
    EXPECT_EQ(events(2), Trace{"b: A.onCollision exit a"});
    must(a().setActive(true));
    must(producers().touch({{a()}, {b()}}));
    EXPECT_EQ(events(), (Trace{"a: A.onCollision exit b", "a: A.onCollision enter b",
                               "b: A.onCollision enter a"}));
}

TEST_F(Contacts, APairEndsEvenIfItsActorIsLiveAgainByTheNextDelivery) {
    givenTouching();
    must(a().setActive(false));
    must(a().setActive(true));
    EXPECT_EQ(events(2), (Trace{"a: A.onCollision exit b", "b: A.onCollision exit a"}));
}

TEST_F(Contacts, CorrectionsMarkersAndEmittedMessagesWaitForAnActorThatHasNotStarted) {
    during("a: A.update", [&] {
        const Actor c =
            typed().spawn({.archetype = "t.Single", .name = "c", .start = Start::nextFrame});
        must(c.subscribe<tracer::Ping>());
        must(typed().emit(tracer::Ping{1, ""}));
        must(c.send(tracer::Ping{2, ""}));
        must(producers().correct(c, {0, 0, 3}));
        must(producers().passMarker(c, "walk", "step"));
    });
    step();
    EXPECT_EQ(events(), (Trace{"c: A.start", "c: A.onActivate", "c: A.onEnable", "c: A.onMessage 1",
                               "c: A.onMessage 2", "c: A.onCollisionCorrection 3",
                               "c: A.onAnimationEvent walk step"}));
}

TEST_F(Contacts, AnActorThatDiedBeforeTheDeliveryMakesNoPair) {
    must(producers().touch({{a()}, {b()}}));
    must(b().destroy());
    EXPECT_EQ(events(2), Trace{});
}

TEST_F(Contacts, APairWaitsForAnActorThatHasNotStarted) {
    during("a: A.update", [&] {
        must(producers().touch(
            {{a()},
             {typed().spawn({.archetype = "t.Single", .name = "c", .start = Start::nextFrame})}}));
    });
    step();
    EXPECT_EQ(trace("onCollision"), Trace{});
    step();
    EXPECT_EQ(trace("onCollision"),
              (Trace{"a: A.onCollision enter c", "c: A.onCollision enter a"}));
}

TEST_F(Contacts, RaisedDuringTheirDeliveryGoOutNextTimeAndADeliveryDoesNotNest) {
    must(producers().correct(a(), {0, 0, 1}));
    during("a: A.onCollisionCorrection 1", [&] {
        must(producers().correct(a(), {0, 0, 2}));
        EXPECT_EQ(outcome(producers().deliver(Queue::contacts)),
                  "wrong_phase: contacts are being delivered already");
    });
    must(producers().deliver(Queue::contacts));
    EXPECT_EQ(trace(), Trace{"a: A.onCollisionCorrection 1"});
    EXPECT_EQ(events(), Trace{"a: A.onCollisionCorrection 2"});
}

TEST_F(Contacts, ATouchThatIsRaisedDuringADeliveryEntersNextTime) {
    must(producers().touch({{a()}, {b()}}));
    during("a: A.onCollision enter b", [&] { must(producers().touch({{a(), 1}, {b()}})); });
    must(producers().deliver(Queue::contacts));
    EXPECT_EQ(trace(), (Trace{"a: A.onCollision enter b", "b: A.onCollision enter a"}));
    must(producers().deliver(Queue::contacts));
    EXPECT_EQ(trace("enter"),
              (Trace{"a: A.onCollision enter b 1/0", "b: A.onCollision enter a 0/1"}));
}

TEST_F(Contacts, EmptyingTheQueueStopsTheDeliveryButAPairStillExits) {
    givenTouching();
    must(producers().correct(a(), {0, 0, 1}));
    must(producers().correct(a(), {0, 0, 2}));
    must(producers().separate({a()}, {b()}));
    during("a: A.onCollisionCorrection 1", [&] { must(producers().clear(Queue::contacts)); });
    EXPECT_EQ(events(), (Trace{"a: A.onCollisionCorrection 1", "a: A.onCollision exit b",
                               "b: A.onCollision exit a"}));
}

TEST_F(Contacts, RefuseWhatCannotTouch) {
    EXPECT_EQ(outcome(producers().touch({{a(), 0}, {a(), 1}})),
              "invalid_argument: an actor cannot touch itself");
    EXPECT_EQ(producers().touch({{a()}, {Actor()}}).status(), GRAFT_ERROR_STALE_HANDLE);
    EXPECT_EQ(producers().touch({{a()}, {b(), 0, ColliderKind{3}}}).status(),
              GRAFT_ERROR_INVALID_ARGUMENT);
    must(b().setActive(false));
    for (const GraftStatus status :
         {producers().touch({{a()}, {b()}}).status(), producers().correct(b(), {}).status(),
          producers().passMarker(b(), "walk", "step").status()}) {
        EXPECT_EQ(status, GRAFT_ERROR_NOT_LIVE);
    }
    EXPECT_EQ(events(), Trace{});
}

TEST_F(Contacts, PairsAndAllQueuesSurviveAReload) {
    givenTouching();
    must(producers().touch({{a()}, {b()}}));
    must(producers().passMarker(a(), "walk", "step"));
    must(typed().producers().preview(tracer::Sky{7}));
    must(rebuild({"tracer_v2"}));
    EXPECT_EQ(events(), (Trace{"a: A.onEnvironmentPreview 7", "b: A.onEnvironmentPreview 7",
                               "a: A.onCollision stay b", "b: A.onCollision stay a",
                               "a: A.onAnimationEvent walk step"}));
}

TEST_F(Markers, KeepTheirTextSkipTheDeadAndWhenRaisedInTheirDeliveryGoOutNextTime) {
    const std::string clip(50, 'c');
    must(producers().passMarker(a(), std::string(clip), "one"));
    must(producers().passMarker(b(), "run", "never"));
    during("a: A.onAnimationEvent " + clip + " one", [&] {
        must(producers().passMarker(a(), "walk", "two"));
        must(b().destroy());
        EXPECT_EQ(producers().deliver(Queue::animation).status(), GRAFT_ERROR_WRONG_PHASE);
    });
    step();
    EXPECT_EQ(trace("onAnimation"), Trace{"a: A.onAnimationEvent " + clip + " one"});
    EXPECT_EQ(events(), Trace{"a: A.onAnimationEvent walk two"});
}

TEST_F(Markers, EmptyingTheQueueStopsTheDelivery) {
    must(producers().passMarker(a(), "walk", "one"));
    must(producers().passMarker(a(), "walk", "two"));
    during("a: A.onAnimationEvent walk one", [&] { must(producers().clear(Queue::animation)); });
    EXPECT_EQ(events(2), Trace{"a: A.onAnimationEvent walk one"});
}

TEST_F(Previews, GoToEveryLiveActorAndOffMeansTheAuthoredLook) {
    must(world().add(a().handle(), "t.C"));
    must(b().setActive(false));
    must(world().preview("t.Sky", host::Value::Object{{"hour", 22}}));
    must(producers().endPreview());
    EXPECT_EQ(events(), (Trace{"a: A.onEnvironmentPreview 22", "a: C.onEnvironmentPreview 22",
                               "a: A.onEnvironmentPreview off", "a: C.onEnvironmentPreview off"}));

    must(producers().endPreview());
    must(producers().clear(Queue::previews));
    must(producers().deliver(Queue::previews));
    EXPECT_EQ(trace(), Trace{});
}

}  // namespace
}  // namespace graft::test
