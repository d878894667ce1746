// Sequences, in frames of half a second. Each line of a trace begins with its frame.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Sequences : public Stage {
protected:
    void begin(std::string_view steps) {
        install("gate", directory(), steps);
        load({});
        door_ = spawn("g.Door", "door");
    }

    void edit(std::string_view steps) {
        install("gate", directory(), steps);
        must(runtime().reload());
    }

    Trace play(int frames, double dt = 0.5) {
        for (int frame = 0; frame < frames; ++frame) {
            must(world().step(dt));
        }
        return trace();
    }

    void send(std::string_view message) { must(world().send(door_, message)); }
    std::string field(const std::string& name) const {
        return get(door_, "g.Gate", "lanes[0]." + name);
    }
    GraftActor door() const { return door_; }

private:
    GraftActor door_ = 0;
};

constexpr std::string_view doorSteps = "once shake wait pause 2 once open for linger 5 loop";

TEST_F(Sequences, RunTopToBottomAndLoop) {
    begin(doorSteps);
    EXPECT_EQ(play(16), (Trace{"1 shake", "5 pause", "5 open", "15 linger timed out", "16 shake"}));
    EXPECT_EQ(play(3), (Trace{"19 pause", "19 open"}));
    EXPECT_EQ(field("step"), R"("linger")");
}

TEST_F(Sequences, HearOnlyTheirMessageAndOnlyWhileTheyWaitForIt) {
    begin(doorSteps);
    play(2);
    send("g.Hit");
    EXPECT_EQ(play(4), (Trace{"5 pause", "5 open"}));
    send("g.Noise");
    EXPECT_EQ(play(2), Trace{});
    send("g.Hit");
    EXPECT_EQ(play(2), (Trace{"9 linger", "10 shake"}));
}

TEST_F(Sequences, WaitForAConditionActOverTimeAndEnd) {
    begin("until ready 100 during fade 1 once last");
    EXPECT_EQ(play(2), Trace{});
    set(door(), "g.Gate", "flag", "true");
    EXPECT_EQ(play(9), (Trace{"3 ready", "3 fade 0", "4 fade 50", "5 fade 100", "5 last"}));
    EXPECT_EQ(field("done"), "true");
}

TEST_F(Sequences, DoNotDriftWhereAWaitIsNoWholeNumberOfFrames) {
    begin("wait beat 0.25 loop");
    EXPECT_EQ(play(1001, 0.1).size(), 400U);
}

TEST_F(Sequences, EndAWaitOfWholeFramesInItsFrame) {
    begin("wait beat 2");
    EXPECT_EQ(play(110, 0.02), Trace{"101 beat"});
}

TEST_F(Sequences, TellStepsOfOneNameApartAndJump) {
    begin("once intro once shot wait gap 0.5 once shot wait gap 1 goTo shot#2");
    EXPECT_EQ(play(3), (Trace{"1 intro", "1 shot", "2 gap", "2 shot"}));
    EXPECT_EQ(field("step"), R"("gap#2")");
    EXPECT_EQ(play(3), (Trace{"4 gap", "5 shot", "6 gap"}));
}

TEST_F(Sequences, KeepTheirStepAndItsTimeWhenStepsAreInsertedReorderedAndEdited) {
    begin(doorSteps);
    play(3);
    edit("once ring once open once shake wait pause 3 once close");
    EXPECT_EQ(play(9), (Trace{"7 pause", "7 close"}));
}

TEST_F(Sequences, GiveNoTimeOfAShortenedWaitToTheNext) {
    begin("wait long 100 wait next 3");
    play(50);
    edit("wait long 1 wait next 3");
    EXPECT_EQ(play(9), (Trace{"51 long", "55 next"}));
}

TEST_F(Sequences, ReportARemovedStepAndGoOnAfterTheOneBefore) {
    begin(doorSteps);
    play(2);
    edit("once shake once open wait linger 1 loop");
    EXPECT_EQ(play(2), (Trace{R"(door: a sequence has no step "pause", and goes on with "open")",
                              "4 open"}));
    edit("once shake once open loop");
    EXPECT_EQ(play(2),
              (Trace{R"(door: a sequence has no step "linger", and goes on with its first step)",
                     "6 shake", "6 open"}));
}

TEST_F(Sequences, BeginAgainIfTheStepBeforeIsGoneTooAndEndIfNothingFollowsIt) {
    begin(doorSteps);
    play(2);
    edit("once first wait second 9");
    EXPECT_EQ(play(2), (Trace{R"(door: a sequence has no step "pause", and goes on with "first")",
                              "4 first"}));
    edit("once first");
    EXPECT_EQ(play(2), Trace{R"(door: a sequence has no step "second", and ends)"});
}

TEST_F(Sequences, RunAStepAgainWhoseCodeHasFailed) {
    begin("once first throw second once third");
    EXPECT_TRUE(contains(outcome(world().step(0.5)), "gate threw in update of g.Gate: second"));
    EXPECT_EQ(play(1).at(0), "1 first");
    edit("once first once second once third");
    EXPECT_EQ(play(1), (Trace{"3 second", "3 third"}));
}

TEST_F(Sequences, AreSavedRewoundAndMovedByAWrite) {
    begin(doorSteps);
    must(world().keepHistory());
    play(3);
    const std::string save = must(world().saveBytes(host::SaveFormat::json));
    const Trace rest = play(14);
    must(world().rewind(14));
    trace();
    EXPECT_EQ(play(14), rest);
    must(world().openBytes(save, "save"));
    EXPECT_EQ(play(14), rest);

    set(door(), "g.Gate", "lanes[0].step", R"("open")");
    EXPECT_EQ(play(1), Trace{"18 open"});
    EXPECT_TRUE(
        contains(outcome(world().set(door(), "g.Gate", "lanes[0].step", std::string(48, 'x'))),
                 "the name of a step has at most 47 bytes"));
}

TEST_F(Sequences, CutALongNameBetweenLetters) {
    const std::string name = std::string(41, 'x') + "üü";
    begin("once " + name + " wait " + name + " 1");
    play(2);
    EXPECT_EQ(field("step"), "\"" + std::string(41, 'x') + "#2\"");
    EXPECT_EQ(play(1), Trace{"3 " + name});
}

}  // namespace
}  // namespace graft::test
