#include "support/pilot.hpp"
#include "support/sandbox_fault.hpp"

#include <csignal>

namespace graft::test {
namespace {

#ifdef _WIN32
constexpr int afterAbort = 3;
constexpr int afterBadAccess = static_cast<int>(0xC0000005);
#else
constexpr int afterAbort = 128 + SIGABRT;
constexpr int afterBadAccess = 128 + SIGSEGV;
#endif

/// A sanitizer turns a fatal signal into a report and an exit of its own.
testing::AssertionResult diedWith(int status, const std::string& outcome) {
    return testing::AssertionResult(outcome.starts_with("exit " + std::to_string(status) + "\n") ||
                                    outcome.find("Sanitizer") != std::string::npos)
           << outcome;
}

TEST_F(SandboxFault, IsLoggedWithItsBacktraceAndTheRunGoesOnToFail) {
    const std::string text = outcomeOf(running("access", {"--frames", "5"}));
    EXPECT_TRUE(text.starts_with("exit 1\n"));
    EXPECT_TRUE(contains(text,
                         "[faulty] faulty crashed in update of faulty.Bomb: bad access at address "
                         "0x10. It is suspended"));
    EXPECT_TRUE(contains(text, "[faulty]   at strike ("));
    EXPECT_TRUE(contains(text, markedPlace("strike.hpp", "access") + ")\n"));
    EXPECT_TRUE(contains(text, "frame 5 |"));
}

TEST_F(SandboxFault, ResumeRunsAFreshCopyWhichHearsWhatWasSentMeanwhile) {
    Process game(sandbox(running("access", {"--console", "--no-watch"})));
    EXPECT_TRUE(contains(game.ask("step"), "faulty crashed in update"));
    game.ask(R"(set bomb faulty.Bomb fuse {"in": "onMessage", "how": "throw"})");
    EXPECT_TRUE(contains(game.ask("send bomb faulty.Poke"), R"("ok":true)"));
    game.ask("step 3");

    const std::string reply = game.ask("resume faulty");
    EXPECT_TRUE(contains(reply, R"("action":"resumed")"));
    EXPECT_TRUE(contains(reply, R"("generation":2)"));
    EXPECT_TRUE(contains(game.ask("step"), "faulty threw in onMessage"));
    game.ask("resume faulty");
    game.ask("step");
    EXPECT_EQ(game.ask("get bomb faulty.Bomb ticks"), R"({"ok":true,"value":1})");
}

TEST_F(SandboxFault, CostsOneEditAtTheConsole) {
    Process game(sandbox(running("own", {"--console", "--no-watch", "--on-fault", "pause"})));
    EXPECT_TRUE(contains(game.ask("step 3"),
                         R"({"ok":false,"error":"fault","message":"faulty crashed in update)"));
    EXPECT_TRUE(contains(game.ask("faults"),
                         R"("line":)" + std::to_string(markedLine("faulty.cpp", "first build"))));
    EXPECT_TRUE(contains(game.ask("clock"), R"("paused":true)"));

    game.ask(R"(set bomb faulty.Bomb fuse.in "")");
    install("faulty_v2", directory());
    EXPECT_TRUE(contains(game.ask("reload"), R"("outcome":"applied")"));
    game.ask("step 2");
    EXPECT_EQ(game.ask("get bomb faulty.Bomb ticks"), R"({"ok":true,"value":2})");
    EXPECT_EQ(game.ask("faults"), R"({"ok":true,"value":[]})");
    EXPECT_EQ(game.finish(), 0);
}

TEST_F(SandboxFault, InAReloadIsTheReplyOfTheStepThatAppliedIt) {
    Pilot game({directory()});
    game.value(R"(resource faulty.Plan fuse {"in": "onLoad", "how": "throw"})");
    install("faulty_v2", directory());
    EXPECT_TRUE(game.comesToSay(
        "step", R"({"ok":false,"error":"exception","message":"faulty threw in onLoad)"));
    EXPECT_TRUE(contains(game.json("plugins"), R"("generation":2,"state":"suspended")"));
}

TEST_F(SandboxFault, AbortsTheProcessAfterItsReportIfThatIsThePolicy) {
    const std::string text = outcomeOf(running("throw", {"--frames", "5", "--on-fault", "abort"}));
    EXPECT_TRUE(text.starts_with("exit " + std::to_string(afterAbort)));
    EXPECT_TRUE(contains(text, markedPlace("strike.hpp", "throw")));
}

TEST_F(SandboxFault, EndsTheProcessWithoutTheGuard) {
    EXPECT_TRUE(
        diedWith(afterBadAccess, outcomeOf(running("access", {"--frames", "5", "--no-guard"}))));
}

#ifndef _WIN32
TEST_F(SandboxFault, EndsTheProcessAndDoesNotHangIfTheHeapIsDamaged) {
    const std::string text = outcomeOf(running("free", {"--frames", "5"}));
    EXPECT_TRUE(diedWith(afterAbort, text));
    EXPECT_TRUE(contains(
        text, GRAFT_SANITIZED ? "double-free" : "a call into faulty found the heap damaged"));
}

TEST_F(SandboxFault, IsNotMadeOfASignalFromOutside) {
    Process game(sandbox(running("sleep", {"--frames", "5", "--trace"})));
    ASSERT_TRUE(eventually([&] { return contains(game.errors(), "faulty.Bomb update"); }));
    game.signal(SIGABRT);
    EXPECT_EQ(game.wait(), 128 + SIGABRT);
}
#endif

}  // namespace
}  // namespace graft::test
