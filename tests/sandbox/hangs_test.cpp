#include "support/pilot.hpp"
#include "support/sandbox_fault.hpp"

#include <csignal>
#include <thread>

namespace graft::test {
namespace {

class SandboxHang : public SandboxFault {
protected:
    static bool comesToLog(const Process& game, const std::string& text) {
        return eventually([&] { return contains(game.errors(), text); });
    }

    fs::path save() const { return files_ / "save.json"; }
    fs::path config() const { return files_ / "graft.json"; }

private:
    Scratch files_;
};

TEST_F(SandboxHang, IsMadeAFaultByTheWatchdog) {
    EXPECT_TRUE(contains(outcomeOf(running("loop", {"--frames", "5", "--watchdog", "0.05"})),
                         "faulty hung in update"));
    Words verifying = running("loop", {"--watchdog", "0.05"});
    verifying.front() = "verify";
    EXPECT_TRUE(contains(outcomeOf(verifying), "cannot verify frame 1: faulty hung in update"));
}

TEST_F(SandboxHang, HasItsLimitFromTheProjectsFile) {
    writeText(config(), R"({"watchdog": 0.04})");
    EXPECT_TRUE(contains(outcomeOf(running("loop", {"--frames", "1", "--config", config()})),
                         "It is stopped at 0.04 s. To allow more time, pass --watchdog"));
    writeText(config(), R"({"watchdog": "long"})");
    EXPECT_TRUE(contains(outcomeOf(running("", {"--config", config()})),
                         "watchdog: expected seconds up to 3600"));
}

TEST_F(SandboxHang, IsWarnedOfByDefaultAndCtrlCEndsItAndSaves) {
    Process game(sandbox(running("deadlock", {"--frames", "5", "--save", save()})));
    ASSERT_TRUE(comesToLog(game, "[faulty] faulty has been in update of faulty.Bomb for 2 s ("));
    EXPECT_TRUE(contains(game.errors(), "It is stopped at 8 s, or at 60 s if it keeps creating"));
    game.interrupt();
    EXPECT_EQ(game.wait(), 1);
    EXPECT_TRUE(contains(game.errors(), "faulty hung in update"));
    EXPECT_TRUE(contains(readText(save()), "faulty.Bomb"));
}

TEST_F(SandboxHang, IsEndedByCtrlCWithNoWatchdogAndWhateverThePolicy) {
    Process game(sandbox(running("deadlock", {"--console", "--no-watchdog", "--trace", "--on-fault",
                                              "abort", "--save", save()})));
    game.write("step\n");
    ASSERT_TRUE(comesToLog(game, "faulty.Bomb update"));
    // A call that the watchdog has not seen yet would get the time of a later one.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    game.interrupt();
    EXPECT_EQ(game.wait(), 0);
    EXPECT_TRUE(contains(game.output(), "still running when the program was asked to stop"));
    EXPECT_TRUE(contains(readText(save()), "faulty.Bomb"));
}

TEST_F(SandboxHang, IsEndedByCtrlCWithNoSaveIfThereIsNoGuard) {
    Process game(
        sandbox(running("deadlock", {"--frames", "5", "--no-guard", "--trace", "--save", save()})));
    ASSERT_TRUE(comesToLog(game, "faulty.Bomb update"));
    game.interrupt();
    EXPECT_EQ(game.wait(), 1);
    EXPECT_TRUE(contains(game.errors(), "It ends now, and saves nothing more"));
    EXPECT_FALSE(fs::exists(save()));
}

#ifndef _WIN32
TEST_F(SandboxHang, IsEndedAndSavedBySigtermToo) {
    Process game(
        sandbox(running("loop", {"--frames", "5", "--no-watchdog", "--trace", "--save", save()})));
    ASSERT_TRUE(comesToLog(game, "faulty.Bomb update"));
    std::this_thread::sleep_for(std::chrono::milliseconds(200));  // Until the call has been seen.
    game.signal(SIGTERM);
    EXPECT_EQ(game.wait(), 1);
    EXPECT_TRUE(contains(game.errors(), "still running when the program was asked to stop"));
    EXPECT_TRUE(contains(readText(save()), "faulty.Bomb"));
}

TEST_F(SandboxHang, IsNotMadeOfALongCallByCtrlC) {
    Process game(sandbox(running("ctrl_c_in_long_call", {"--frames", "5", "--no-watchdog"})));
    EXPECT_EQ(game.wait(), 0) << game.errors();
    EXPECT_FALSE(contains(game.errors(), "hung"));
}

TEST_F(SandboxHang, CtrlCBeforeTheFirstFrameSparesEarlierFiles) {
    const fs::path recording = save().parent_path() / "game.rec";
    const Words words = running("", {"--frames", "5", "--save", save(), "--record", recording});
    ASSERT_EQ(Process(sandbox(words)).finish(), 0);
    const std::string saved = readText(save());
    const std::string recorded = readText(recording);

    writeText(directory() / "scene.json", R"({"actors": [{"components":
        {"faulty.Bomb": {"fuse": {"in": "awake", "how": "ctrl_c"}}}}]})");
    Process game(sandbox(words));
    EXPECT_EQ(game.wait(), 0);
    EXPECT_TRUE(contains(game.errors(), "stopped before its first frame"));
    EXPECT_EQ(readText(save()), saved);
    EXPECT_EQ(readText(recording), recorded);
}

TEST_F(SandboxHang, DoesNotComeOfASignalThatAnotherThreadTakes) {
    Pilot game({directory(), "--save", save()});
    game.value("step");
    const fs::path folder = game.process().folder();
    const int process = std::stoi(folder.filename());
    int other = process;
    for (const fs::directory_entry& task : fs::directory_iterator(folder / "task")) {
        const int thread = std::stoi(task.path().filename());
        // A sanitizer's own thread blocks all signals.
        const bool listens = contains(readText(task.path() / "status"), "SigBlk:\t00000000");
        other = thread != process && listens ? thread : other;
    }
    ASSERT_NE(other, process);
    tgkill(process, other, SIGTERM);
    EXPECT_EQ(game.process().wait(), 0);
    EXPECT_TRUE(fs::exists(save()));
}
#endif

}  // namespace
}  // namespace graft::test
