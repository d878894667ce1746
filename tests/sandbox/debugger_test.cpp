#include "support/sandbox_fault.hpp"

namespace graft::test {
namespace {

class Debugger : public SandboxFault {
protected:
    static Words gdb(const Words& commands, Words arguments) {
        Words line{"gdb",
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
    Process session(gdb(
        {"break " + place, "run", "print sizeof(((Bomb*)0)->padding)", "info sharedlibrary faulty"},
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
    EXPECT_TRUE(contains(shown, "/4/faulty" GRAFT_SUFFIX "\n"));
    EXPECT_FALSE(contains(shown, "/3/faulty" GRAFT_SUFFIX));
}

TEST_F(Debugger, IsStoppedByWhoJustBeforeTheHookThatWroteAField) {
    install("brawl_v1", directory());
    writeText(directory() / "brawl.json", R"({"actors": [{"name": "hero", "archetype": "b.Fighter"},
        {"components": {"b.Thorn": {"victim": "hero", "at": 2}}},
        {"components": {"b.Thorn": {"victim": "hero", "at": 4, "heals": true}}}]})");
    const std::string place = markedPlace("brawl.cpp", "thorn");
    Process session(gdb({"run", "break " + place, "continue", "delete", "continue"},
                        {"run", directory(), "--scene", directory() / "brawl.json", "--headless",
                         "--console", "--history", "100"}));
    session.write("step 9\nwho hero b.Health hp --break\n");
    EXPECT_EQ(session.finish(), 0);
    const std::string shown = session.output();
    EXPECT_TRUE(contains(shown, "SIGTRAP")) << session.errors();
    EXPECT_TRUE(contains(shown, place + "\n"));
    EXPECT_TRUE(contains(shown, R"("hook":"update","actor":"#2:1","before":90,"after":100)"));
}

TEST_F(Debugger, SwitchesTheWatchdogOff) {
    const Words slow = running("work", {"--frames", "1", "--watchdog", "0.05"});
    EXPECT_TRUE(contains(outcomeOf(slow), "faulty hung"));

    Process session(gdb({"run"}, slow));
    session.finish();
    EXPECT_TRUE(contains(session.output(), "frame 1 |"));
    EXPECT_FALSE(contains(session.errors(), "hung"));
}

}  // namespace
}  // namespace graft::test
