#include "support/backtraces.hpp"
#include "support/checks.hpp"
#include "support/process.hpp"

#include <csignal>

namespace graft::test {
namespace {

class SandboxFault : public testing::Test {
protected:
    SandboxFault() { install("faulty_v1", plugins_.path()); }

    /// Arguments that run a scene with one actor, which fails in `update`.
    std::vector<std::string> running(const std::string& how,
                                     std::vector<std::string> options) const {
        writeText(
            plugins_ / "scene.json",
            R"({"actors": [{"name": "bomb", "components": {"faulty.Bomb": {"fuse": {"in": "update", "how": ")" +
                how + R"("}}}}]})");
        options.insert(options.begin(),
                       {"run", plugins_.path(), "--scene", plugins_ / "scene.json"});
        return options;
    }

    /// A sanitizer turns a fatal signal into a report and an exit of its own.
    static bool diedOf(int signal, const std::string& outcome) {
        return outcome.starts_with("exit " + std::to_string(128 + signal)) ||
               outcome.find("Sanitizer") != std::string::npos;
    }

    const fs::path& directory() const { return plugins_.path(); }

private:
    Scratch plugins_;
};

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

TEST_F(SandboxFault, AbortsTheProcessAfterItsReportIfThatIsThePolicy) {
    const std::string text = outcomeOf(running("throw", {"--frames", "5", "--on-fault", "abort"}));
    EXPECT_TRUE(text.starts_with("exit " + std::to_string(128 + SIGABRT)));
    EXPECT_TRUE(contains(text, markedPlace("strike.hpp", "throw")));
}

TEST_F(SandboxFault, EndsTheProcessWithoutTheGuard) {
    EXPECT_TRUE(diedOf(SIGSEGV, outcomeOf(running("access", {"--frames", "5", "--no-guard"}))));
}

TEST_F(SandboxFault, EndsTheProcessAndDoesNotHangIfTheHeapIsDamaged) {
    const std::string text = outcomeOf(running("free", {"--frames", "5"}));
    EXPECT_TRUE(diedOf(SIGABRT, text));
    EXPECT_TRUE(contains(
        text, GRAFT_SANITIZED ? "double-free" : "a call into faulty found the heap damaged"));
}

TEST_F(SandboxFault, IsNotMadeOfASignalFromOutside) {
    Process game(sandbox(running("sleep", {"--frames", "5", "--trace"})));
    ASSERT_TRUE(eventually([&] { return contains(game.errors(), "faulty.Bomb update"); }));
    game.signal(SIGABRT);
    EXPECT_EQ(game.wait(), 128 + SIGABRT);
}

TEST_F(SandboxFault, IsMadeOfAnEndlessLoopByTheWatchdog) {
    EXPECT_TRUE(contains(outcomeOf(running("loop", {"--frames", "5", "--watchdog", "0.05"})),
                         "faulty hung in update"));
}

class Debugger : public SandboxFault {
protected:
    static std::vector<std::string> gdb(const std::vector<std::string>& commands,
                                        std::vector<std::string> arguments) {
        std::vector<std::string> line{"gdb",
                                      "-nx",
                                      "-batch",
                                      "-iex",
                                      "set debuginfod enabled off",
                                      "-ex",
                                      "set breakpoint pending on"};
        for (const std::string& command : commands) {
            line.insert(line.end(), {"-ex", command});
        }
        line.emplace_back("--args");
        for (const std::string& word : sandbox(std::move(arguments))) {
            line.push_back(word);
        }
        return line;
    }
};

TEST_F(Debugger, StopsAtASourceBreakpointInTheNewestCodeAfterThreeReloads) {
    const std::string place = markedPlace("faulty.cpp", "tick");
    Process session(
        gdb({"break " + place, "run", "print sizeof(this->padding)", "info sharedlibrary faulty"},
            running("", {"--console", "--no-watch"})));
    const auto awaits = [&](const std::string& text) {
        return eventually([&] { return contains(session.output(), text); });
    };
    session.write("count\n");
    ASSERT_TRUE(awaits(R"("value":1)"));
    int generation = 1;
    for (const char* build : {"faulty_v2", "faulty_v1", "faulty_v2"}) {
        install(build, directory());
        session.write("reload\n");
        ASSERT_TRUE(awaits(R"("generation":)" + std::to_string(++generation))) << session.errors();
    }
    session.write("step\n");
    EXPECT_EQ(session.wait(), 0);

    const std::string shown = session.output();
    EXPECT_TRUE(contains(shown, "Breakpoint 1"));
    EXPECT_TRUE(contains(shown, place + "\n"));
    // Only the newest build has that member, and its copy is the fourth.
    EXPECT_TRUE(contains(shown, "$1 = 8\n")) << session.errors();
    EXPECT_TRUE(contains(shown, "/4/faulty.so\n"));
    EXPECT_FALSE(contains(shown, "/3/faulty.so"));
}

TEST_F(Debugger, SwitchesTheWatchdogOff) {
    const std::vector<std::string> slow = running("work", {"--frames", "1", "--watchdog", "0.05"});
    EXPECT_TRUE(contains(outcomeOf(slow), "faulty hung"));

    Process session(gdb({"run"}, slow));
    session.finish();
    EXPECT_TRUE(contains(session.output(), "frame 1 |"));
    EXPECT_FALSE(contains(session.errors(), "hung"));
}

}  // namespace
}  // namespace graft::test
