// Events wait for the listeners of a plugin that is suspended or unloaded.
#include "support/listener_stage.hpp"

namespace graft::test {
namespace {

using Backlog = ListenerStage;

/// Each test runs with `right` suspended, and with it unloaded.
class Away : public ListenerStage, public testing::WithParamInterface<bool> {
protected:
    void leave() { GetParam() ? (void)must(runtime().unload("right")) : crash(); }
    void comeBack() { must(GetParam() ? runtime().load("right") : runtime().resume("right")); }

    Trace afterComingBack() {
        comeBack();
        return inNextFrames();
    }

    /// One event of each kind. Gives what `right` is to hear of them.
    Trace raiseEachKind() {
        const Actor wall = actor("left", spawn("", "wall"));
        const Producers producers = viewOf("left").producers();
        must(world().setPresented("cave", false));
        must(world().setPresented("cave", true));
        must(producers.preview(Mail{7}));
        must(x().send(Mail{1}));
        must(producers.touch({{x()}, {wall, 3}}));
        must(producers.touch({{x()}, {wall, 4, ColliderKind::trigger}}));
        must(producers.correct(x(), {}));
        must(producers.passMarker(x(), "walk", "step"));
        step(3);
        must(wall.destroy());
        step();
        return {"x: right ready cave", "x: right preview 7", "x: right mail 1",
                "x: right enter 3",    "x: right trigger",   "x: right marker step",
                "x: right exit 3",     "x: right trigger"};
    }
};

INSTANTIATE_TEST_SUITE_P(Backlog, Away, testing::Bool());

TEST_P(Away, EachListenerHearsEachMessageOnceAndInOrder) {
    must(x().subscribe<Mail>());
    leave();
    trace();
    x().sendAfter(0.25, Mail{2});
    must(x().send(Mail{3}));
    must(viewOf("left").emit(Mail{4}));
    step(2);
    must(x().sendNow(Mail{5}));
    EXPECT_EQ(trace(),
              (Trace{"x: left mail 2", "x: left mail 3", "x: left mail 4", "x: left mail 5"}));

    comeBack();
    trace();
    must(x().sendNow(Mail{6}));
    must(x().send(Mail{7}));
    step(2);
    EXPECT_EQ(trace(),
              (Trace{"x: left mail 6", "x: right mail 2", "x: right mail 3", "x: right mail 4",
                     "x: right mail 5", "x: right mail 6", "x: right mail 7", "x: left mail 7"}));
}

TEST_P(Away, ARepeatingTimerWaitsOnceWhileOthersHearEachPeriod) {
    leave();
    trace();
    x().sendAfter(0.25, Mail{1}, 0.25);
    step(5);
    EXPECT_EQ(trace(), Trace(5, "x: left mail 1"));
    comeBack();
    step();
    EXPECT_EQ(trace("right mail"), Trace(2, "x: right mail 1")) << "the wait, and this period";
}

TEST_P(Away, ATimerThatAnEarlierMessageCancelsIsNotHeard) {
    must(world().remove(named("x"), "left.Ear"));
    leave();
    const Timer explosion = x().sendAfter(0.5, Mail{2});
    must(x().send(Mail{.number = 1, .cancels = explosion}));
    step(3);
    EXPECT_EQ(afterComingBack(), Trace{"x: right mail 1"});
}

TEST_P(Away, ScriptSlotsWaitEachOnItsOwn) {
    const Slots slots = actor("right", named("x")).slots();
    slots.add(RightScript{});
    slots.add(RightScript{});
    x().slots().addTo("right.Ear", LeftScript{});
    leave();
    trace();
    must(x().send(Mail{1}));
    step();
    // A script is parked with the component that owns it, but is not suspended with it.
    EXPECT_EQ(trace("left script").size(), GetParam() ? 0U : 1U);

    Trace expected{"x: right mail 1", "x: right script mail 1", "x: right script mail 1"};
    expected.resize(GetParam() ? 4 : 3, "x: left script mail 1");
    EXPECT_EQ(afterComingBack(), expected);
}

TEST_P(Away, EveryEventThatComesOnlyOnceWaits) {
    leave();
    const Trace expected = raiseEachKind();
    EXPECT_EQ(afterComingBack(), expected);
}

TEST_P(Away, WhatWaitsIsInEitherKindOfSaveAndInTheHash) {
    leave();
    const Trace expected = raiseEachKind();
    const std::uint64_t hash = world().hash();
    const std::vector saves{must(world().saveBytes(host::SaveFormat::json)),
                            must(world().saveBytes(host::SaveFormat::snapshot))};
    for (const std::string& save : saves) {
        must(world().openBytes(save, "save"));
        EXPECT_EQ(world().hash(), hash);
    }
    EXPECT_EQ(afterComingBack(), expected);
    for (const std::string& save : saves) {
        must(world().openBytes(save, "save"));
        EXPECT_EQ(inNextFrames(), expected);
    }
}

TEST_P(Away, ARewindKeepsWhatWaitedThen) {
    must(world().keepHistory({.frames = 100, .interval = 50}));
    leave();
    std::vector<std::uint64_t> hashes;
    for (int number = 1; number <= 4; ++number) {
        must(x().send(Mail{number}));
        hashes.push_back(world().hash());
        step();
    }
    must(world().rewind(2));
    EXPECT_EQ(world().hash(), hashes[2]);
    EXPECT_FALSE(must(world().replay()).difference);
    must(world().rewind(2));
    EXPECT_EQ(afterComingBack(),
              (Trace{"x: right mail 1", "x: right mail 2", "x: right mail 3", "x: left mail 3"}));
}

TEST_P(Away, ItWaitsOnUntilTheActorIsLive) {
    leave();
    must(x().send(Mail{1}));
    step();
    must(x().setActive(false));
    EXPECT_EQ(afterComingBack(), Trace{});
    must(x().setActive(true));
    EXPECT_EQ(inNextFrames(), Trace{"x: right mail 1"});
}

TEST_P(Away, NothingStaysOfAnActorThatDies) {
    leave();
    raiseEachKind();
    must(x().destroy());
    EXPECT_FALSE(contains(must(world().saveBytes(host::SaveFormat::json)), "\"backlog\""));
    spawn("", "x");
    EXPECT_EQ(afterComingBack(), Trace{});
}

TEST_P(Away, ClearingAQueueClearsWhatWaitsOfIt) {
    leave();
    x().sendAfter(0, Mail{9});
    raiseEachKind();
    for (const Queue queue : {Queue::messages, Queue::animation, Queue::previews}) {
        must(viewOf("left").producers().clear(queue));
    }
    EXPECT_EQ(afterComingBack(),
              (Trace{"x: right ready cave", "x: right mail 9", "x: right enter 3",
                     "x: right trigger", "x: right exit 3", "x: right trigger"}));
}

TEST_F(Backlog, ListenersAfterTheOneThatCrashedHearThatMessageAndItDoesNotAgain) {
    actor("right", named("x")).slots().add(RightScript{});
    const Actor y = actor("left", spawnListener("y"));
    must(x().subscribe<Mail>());
    must(y.subscribe<Mail>());
    must(viewOf("left").emit(Mail{1, "right"}));
    must(x().send(Mail{2}));
    EXPECT_FALSE(world().step(1));
    EXPECT_EQ(trace(" mail "),
              (Trace{"x: right mail 1", "x: left mail 1", "y: left mail 1", "x: left mail 2"}));

    for (const char* next : {"x: right script mail 1", "y: right mail 1"}) {
        must(runtime().resume("right"));
        EXPECT_FALSE(world().step(1));
        EXPECT_EQ(trace(" mail "), Trace{next});
    }
    EXPECT_EQ(afterResuming(), (Trace{"x: right mail 2", "x: right script mail 2"}));
}

TEST_F(Backlog, AComponentThatIsAddedMeanwhileHearsWhatCameAfterThat) {
    crash();
    must(x().sendNow(Mail{1}));
    must(world().remove(named("x"), "right.Ear"));
    must(world().add(named("x"), "right.Ear"));
    must(x().sendNow(Mail{2}));
    EXPECT_EQ(afterResuming(), Trace{"x: right mail 2"});
}

TEST_F(Backlog, AComponentThatIsSwitchedOffMissesNewEventsAndKeepsItsMessages) {
    const Actor wall = actor("left", spawn("", "wall"));
    crash();
    must(x().send(Mail{1}));
    must(viewOf("left").producers().touch({{x()}, {wall}}));
    step();
    must(world().setEnabled(named("x"), "right.Ear", false));
    must(x().send(Mail{2}));
    must(wall.destroy());
    step();
    EXPECT_EQ(afterResuming(), Trace{});
    must(world().setEnabled(named("x"), "right.Ear", true));
    EXPECT_EQ(inNextFrames(), Trace{"x: right mail 1"});
}

TEST_F(Backlog, AContactEndsForAComponentThatWasOffOnlyWhileItWasSuspended) {
    const Actor wall = actor("left", spawn("", "wall"));
    must(viewOf("left").producers().touch({{x()}, {wall}}));
    step();
    crash();
    must(world().setEnabled(named("x"), "right.Ear", false));
    must(wall.destroy());
    step();
    must(world().setEnabled(named("x"), "right.Ear", true));
    EXPECT_EQ(afterResuming(), Trace{"x: right exit 0"});
}

TEST_F(Backlog, APausedWorldDeliversIt) {
    crash();
    must(x().sendNow(Mail{1}));
    must(world().view().clock().setPaused(true));
    EXPECT_EQ(afterResuming(), Trace{"x: right mail 1"});
}

TEST_F(Backlog, AMessageAlsoWaitsForItsOwnTypeAndIsPurgedWithIt) {
    crash();
    must(x().sendNow(Mail{1}));
    must(runtime().unload("left"));
    EXPECT_EQ(afterResuming(), Trace{});
    const std::string save = must(world().saveBytes(host::SaveFormat::json));
    EXPECT_EQ(must(world().purge("left.Mail")).at(0).values, 1U);
    must(runtime().load("left"));
    EXPECT_EQ(inNextFrames(), Trace{});

    must(world().openBytes(save, "save"));
    EXPECT_EQ(inNextFrames(), Trace{"x: right mail 1"});
}

TEST_F(Backlog, NothingWaitsForAListenerThatIsPurgedOrHasNoHook) {
    must(world().add(named("x"), "right.Deaf"));
    must(runtime().unload("right"));
    must(x().sendNow(Mail{1}));
    must(world().purge("right.Ear"));
    must(x().sendNow(Mail{2}));
    EXPECT_FALSE(contains(must(world().saveBytes(host::SaveFormat::json)), "\"backlog\""));
}

TEST_F(Backlog, ASaveTellsWhatListensToARuntimeThatLacksThePlugin) {
    const std::string save = must(world().saveBytes(host::SaveFormat::json));
    Trace heard;
    host::Runtime other({.log = [&](const host::LogEntry& entry) {
        if (entry.source == "right") {
            heard.emplace_back(entry.text);
        }
    }});
    must(other.load(utf8Of(fixture("left_v1"))));
    host::World& opened = other.createWorld();
    must(opened.openBytes(save, "save"));
    must(opened.send(named("x"), "left.Mail"));
    must(opened.step(1));
    must(other.load(utf8Of(fixture("right_v1"))));
    must(opened.step(1));
    EXPECT_EQ(heard, Trace{"x: right mail 0"});
}

TEST_F(Backlog, ItFollowsALateRenameAndDoesNotGrowForATypeThatWasLeftOut) {
    crash();
    must(x().sendNow(Mail{1}));
    must(rebuild({"right_v2"}));
    must(x().sendNow(Mail{2}));
    step();
    must(rebuild({"right_v3"}));
    EXPECT_EQ(inNextFrames(), Trace{"x: right mail 1"});
}

TEST_F(Backlog, ADamagedEntryRefusesTheSave) {
    crash();
    must(x().sendNow(Mail{1}));
    std::string save = must(world().saveBytes(host::SaveFormat::json));
    save.replace(save.find("onMessage", save.find("\"backlog\"")), 9, "onDestroy");
    EXPECT_TRUE(contains(outcome(world().openBytes(save, "save")), "onDestroy"));
    EXPECT_EQ(afterResuming(), Trace{"x: right mail 1"});
}

}  // namespace
}  // namespace graft::test
