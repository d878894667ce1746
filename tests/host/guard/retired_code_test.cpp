#include "fixtures/libraries/switchboard.hpp"
#include "support/library_stage.hpp"
#include "support/pilot.hpp"
#include "support/this_process.hpp"

#include <algorithm>
#include <csignal>
#include <iostream>

namespace graft::test {
namespace {

class RetiredCode : public LibraryStage {
protected:
    /// Why the old build stays after a reload to that mode, or "unmapped".
    std::string fateUnder(const std::string& mode) {
        const host::Report::PluginChange old = must(change(mode)).plugins.at(0);
        return old.unmapped ? "unmapped" : old.keptBecause;
    }

    bool areStaticsDestroyed() const { return fs::exists(gate() += ".destroyed"); }

    /// The two libraries and the plugin are all that is left, after some reloads.
    void expectOldBuildsToGo() {
        EXPECT_TRUE(eventually([&] {
            must(change("clears"));
            return mappedUnder(temporaries()).size() == 3;
        }));
    }

    const std::string staticWords = "from a static that is too long to be short";
};

class ThreadInRetiredCode : public RetiredCode, public testing::WithParamInterface<const char*> {};

TEST_P(ThreadInRetiredCode, KeepsItMappedWithItsStaticsUntilItEnds) {
    begin(GetParam());
    EXPECT_EQ(fateUnder("idle"), "a thread runs its code");
    EXPECT_TRUE(contains(hostLog(), "old code still mapped: a thread runs its code"));
    EXPECT_FALSE(areStaticsDestroyed());
    EXPECT_EQ(fateUnder("idle"), "unmapped");
    EXPECT_EQ(mappedUnder(temporaries()).size(), 4U);

    openGate();
    expectOldBuildsToGo();
}

TEST_P(ThreadInRetiredCode, OutlastsUnloadAndTheEndOfTheProcess) {
    buildLodger(GetParam());
    for (const char* commands : {"step\n", "step\nunload lodger\nstep\n"}) {
        Process game(sandbox({"run", directory(), "--headless", "--console"}));
        game.write(commands);
        EXPECT_EQ(game.finish(), 0) << game.errors();
    }
}

INSTANTIATE_TEST_SUITE_P(Threads, ThreadInRetiredCode,
                         testing::Values("spins", "dozes", "lends", "leaves-spinning"));
#ifndef _WIN32
INSTANTIATE_TEST_SUITE_P(Linux, ThreadInRetiredCode, testing::Values("awaits-futex"));
#endif

TEST_F(RetiredCode, WithNoUsersGoesAtOnceWithItsStatics) {
    begin("idle");
    EXPECT_EQ(fateUnder("idle"), "unmapped");
    EXPECT_TRUE(areStaticsDestroyed());
}

TEST_F(RetiredCode, StaysForTheBufferOfAStandardStream) {
    std::streambuf* const usual = std::clog.rdbuf();
    begin("redirects");
    EXPECT_EQ(fateUnder("idle"), "a standard stream holds an object that it made");
    EXPECT_TRUE(std::clog << "into the old build");
    delete std::clog.rdbuf(usual);
    expectOldBuildsToGo();
}

#ifndef _WIN32
TEST_F(RetiredCode, StaysForASignalHandler) {
    begin("handles-signal");
    EXPECT_EQ(fateUnder("idle"), "the table of signal handlers holds a callback into it");
    std::raise(SIGUSR2);
    std::signal(SIGUSR2, SIG_DFL);
    expectOldBuildsToGo();
}

TEST_F(RetiredCode, StaysForTheDestructorOfAThreadsKey) {
    begin("has-key");
    EXPECT_EQ(fateUnder("idle"), "libc.so.6 holds a callback into it");
}

TEST_F(RetiredCode, WhoseStaticJoinsItsThreadIsLetDoSo) {
    begin("joins");
    EXPECT_EQ(fateUnder("idle"), "unmapped");
}

TEST_F(RetiredCode, KeepsTheStaticsThatACallbackOrASharedObjectMayUse) {
    begin("calls-back-to-static");
    must(change("asks-on-thread"));
    step();
    must(change("clears"));
    must(change("shares-listener"));
    must(change("idle"));
    step();
    EXPECT_EQ(trace(), (Trace{staticWords, staticWords}));
}

TEST_F(RetiredCode, StaysForTheNextBuildsStaticThatHasSavedItsStreamBuffer) {
    std::streambuf* const usual = std::clog.rdbuf();
    begin("swaps-buffer");
    EXPECT_EQ(fateUnder("swaps-buffer"), "lodger.so holds an address in it");
    must(change("idle"));
    std::clog << "into a buffer of the first build";
    std::clog.rdbuf(usual);
    expectOldBuildsToGo();
}
#endif

TEST_F(RetiredCode, WhoseStaticTakesItsCallbackBackIsLetDoSo) {
    begin("calls-back-tidily");
    EXPECT_EQ(fateUnder("idle"), "unmapped");
}

TEST_F(RetiredCode, ThatAFaultKeptFromTidyingUpDoesNotSuspendTheNextBuild) {
    begin("calls-back-and-crashes");
    EXPECT_FALSE(world().step(0.1));
    EXPECT_TRUE(contains(must(change("idle")).warnings.at(0), "a fault kept that build"));
    step();
}

TEST_F(RetiredCode, OfALibraryStaysForItsOwnThread) {
    begin("starts-library");
    buildRules("two");
    const host::Report report = must(change("idle"));
    EXPECT_TRUE(report.plugins.at(0).unmapped);
    EXPECT_EQ(report.libraries.at(0).keptBecause, "a thread runs its code");
    openGate();
    expectOldBuildsToGo();
}

TEST_F(RetiredCode, StaysWithItsStaticsForAnObjectThatALibraryHolds) {
    begin("listens");
    EXPECT_TRUE(contains(fateUnder("idle"), " holds an object that it made"));
    step();
    EXPECT_EQ(trace(), Trace{staticWords});
    expectOldBuildsToGo();
}

TEST_F(RetiredCode, GoesIfItsStaticsOrItsSuccessorTakeBackWhatItLeft) {
    begin("listens-tidily");
    for (const char* mode : {"listens", "calls-back", "closes-over"}) {
        EXPECT_EQ(fateUnder(mode), "unmapped");
        EXPECT_EQ(fateUnder(mode), "unmapped") << mode;
        EXPECT_EQ(fateUnder("clears"), "unmapped") << mode;
    }
}

TEST_F(RetiredCode, GoesTogetherWithTheLibraryThatHoldsItsObject) {
    begin("listens");
    buildRules("two");
    EXPECT_EQ(fateUnder("idle"), "unmapped");
    EXPECT_EQ(mappedUnder(temporaries()).size(), 3U);
}

TEST_F(RetiredCode, IsNamedWhenALibraryCallsItBackAndDoesNotRun) {
    begin("calls-back");
    const host::Report report = must(change("idle"));
    const std::string function = "lodgerCallback() of lodger, generation 1";
    ASSERT_EQ(report.warnings.size(), 1U);
    EXPECT_TRUE(contains(report.warnings[0], function));
    EXPECT_TRUE(contains(hostLog(), function));

    const std::string fault = outcome(world().step(0.1));
    EXPECT_TRUE(contains(fault, function + ", which has been retired"));
    EXPECT_TRUE(contains(fault, "hand it over again in onLoad"));
    EXPECT_EQ(std::ranges::count(trace(), "callback"), 0);

    must(change("calls-back"));
    step();
    EXPECT_EQ(trace(), Trace{"callback"});
}

TEST_F(RetiredCode, IsNamedWhenALibraryCallsItsClosure) {
    begin("closes-over");
    must(change("idle"));
    if (withLibcxx) {  // Its std::function is an object with virtual functions, which runs on.
        EXPECT_TRUE(contains(hostLog(), "holds an object that it made"));
        step();
        EXPECT_EQ(trace(), Trace{"closes-over"});
    } else {
        EXPECT_TRUE(contains(outcome(world().step(0.1)), "of lodger, generation 1"));
    }
    expectOldBuildsToGo();
}

TEST_F(RetiredCode, RunsACallbackOnAThreadWhereAFaultWouldEndTheProcess) {
    begin("calls-back");
    must(change("asks-on-thread"));
    step();
    EXPECT_EQ(trace(), Trace{"callback"});
}

std::vector<const char* (*)()> connected;

void connect(World /*world*/, const char* (*callback)()) {
    connected.push_back(callback);
}

const char* ring(World /*world*/) {
    return connected.at(0)();
}

TEST_F(RetiredCode, StaysForACallbackThatTheEngineKeepsAndCalls) {
    auto describe = [](Plugin& plugin) {
        plugin.service(Switchboard{exported<connect>, exported<ring>});
    };
    must(runtime().link(makePlugin("engine", "1.0", describe)));
    begin("connects");
    step();
    EXPECT_EQ(fateUnder("rings"), "the program holds a callback into it");
    EXPECT_TRUE(contains(hostLog(), "lodgerCallback() of lodger, generation 1"));
    step();
    EXPECT_EQ(trace(), Trace{"callback"});
    connected.clear();
    expectOldBuildsToGo();
}

TEST_F(RetiredCode, IsNamedInAWarningOfEachIntegerThatPointsIntoIt) {
    begin("idle");
    spawn("lodger.Keeper", "first");
    spawn("lodger.Keeper", "second");
    const host::Report report = must(change("idle"));
    ASSERT_EQ(report.warnings.size(), 2U);
    EXPECT_TRUE(contains(report.warnings[0],
                         "lodger.Keepsake.address of actor first and 1 more "
                         "holds a pointer into the retired build"));
    EXPECT_TRUE(contains(report.warnings[0], "lodgerCallback() of lodger, generation 1"));
    EXPECT_TRUE(contains(report.warnings[1], "lodger.Keepsake.more of actor first"));
}

TEST_F(RetiredCode, IsNamedByAFaultEvenAfterMoreReloads) {
    begin("idle");
    spawn("lodger.Keeper");
    for (int i = 0; i < 5; ++i) {
        EXPECT_EQ(fateUnder("idle"), "unmapped");
    }
    EXPECT_TRUE(contains(outcome(world().step(0.1)),
                         "lodgerCallback() of lodger, generation 1, a retired build"));
}

TEST_F(RetiredCode, OfAnEndedRuntimeStaysUntilAnotherOpensAPlugin) {
    const Scratch copies;
    install("ticks", directory());
    {
        host::Runtime other(
            {.log = [](const host::LogEntry&) {}, .temporaryDirectory = copies.path()});
        must(other.loadDirectories({directory()}));
    }
    EXPECT_TRUE(fs::is_empty(copies.path()));
    // Windows could not have deleted the copy.
    EXPECT_EQ(mappedUnder(copies.path()).size(), onWindows ? 0U : 1U);
    load({});
    EXPECT_EQ(mappedUnder(copies.path()).size(), 0U);
}

}  // namespace
}  // namespace graft::test
