// Faults on machines that are set up differently from the one that builds Graft.
#include "support/sandbox_fault.hpp"

namespace graft::test {
namespace {

class FaultSetup : public SandboxFault {
protected:
    std::string logOf(const std::string& how, const Words& environment = {}, Words prefix = {}) {
        for (const Word& word : sandbox(running(how, {"--frames", "2"}))) {
            prefix.push_back(word);
        }
        Process game(prefix, environment);
        EXPECT_EQ(game.finish(), 1) << game.errors();
        return game.errors();
    }

    /// Moves the plugin's debug information into a file beside it.
    void splitDebugFile() const {
        const fs::path plugin = directory() / "faulty.so";
        mustRun({GRAFT_OBJCOPY, "--only-keep-debug", plugin, debugFile()});
        mustRun({GRAFT_OBJCOPY, "--strip-debug", "--add-gnu-debuglink=" + debugFile().string(),
                 plugin});
    }
    fs::path debugFile() const { return directory() / "faulty.debug"; }
};

TEST_F(FaultSetup, HasItsLinesFromADebugFileOfTheSameBuild) {
    splitDebugFile();
    EXPECT_TRUE(contains(logOf("access"), markedPlace("strike.hpp", "access")));

    mustRun({GRAFT_OBJCOPY, "--only-keep-debug", fixture("faulty_v2"), debugFile()});
    EXPECT_FALSE(contains(logOf("access"), "strike.hpp"));
}

TEST_F(FaultSetup, AsksNoServerForDebugInformation) {
    splitDebugFile();
    fs::remove(debugFile());
    const Scratch server;
    const fs::path cache = server / "cache";
    EXPECT_TRUE(contains(logOf("abort", {"DEBUGINFOD_URLS=file://" + server.path().string(),
                                         "DEBUGINFOD_CACHE_PATH=" + cache.string()}),
                         "(faulty.so)"));
    EXPECT_FALSE(fs::exists(cache));
}

TEST_F(FaultSetup, SurvivesAFailedAssertionInGerman) {
    const std::string log = logOf("translated_assert", {"LC_ALL=C.UTF-8", "LANGUAGE=de"});
    EXPECT_TRUE(contains(log, "faulty crashed in update of faulty.Bomb: abort: "));
    if (contains(log, "Assertion `")) {
        GTEST_SKIP() << "the C library has no German here";
    }
}

TEST_F(FaultSetup, SurvivesAnOverflowInTheAllocatorUnderAHardLimitOfTheStack) {
    if (underQemu) {
        GTEST_SKIP() << "qemu gives a program 8 MiB of stack, and still tells it the lower limit";
    }
    EXPECT_TRUE(contains(
        logOf("overflow_in_malloc", {}, {"sh", "-c", R"(ulimit -s 1024; exec "$@")", "sh"}),
        "faulty crashed in update of faulty.Bomb: stack overflow"));
}

TEST_F(FaultSetup, SaysThatAThreadCouldNotBeStarted) {
    if (GRAFT_SANITIZED != 0 || underQemu) {
        GTEST_SKIP() << "neither a sanitizer nor qemu starts with this limit on addresses";
    }
    // Each thread's stack would be larger than all the memory that is allowed.
    const char* limits = R"(ulimit -s 900000 || exit 9; ulimit -v 800000; exec "$@")";
    if (Process({"sh", "-c", limits, "sh", "true"}).finish() == 9) {
        GTEST_SKIP() << "the stack has a hard limit here";
    }
    EXPECT_TRUE(contains(logOf("", {}, {"sh", "-c", limits, "sh"}),
                         "a thread could not be started, most likely for lack of memory"));
}

TEST_F(FaultSetup, DoesNotReplaceAGoodSaveThatIsMountedAlone) {
    const Scratch folder;
    writeText(folder / "outside.json", "the good one");
    writeText(folder / "inside.json", "");
    const auto inContainer = [&](Words command) {
        command.insert(command.begin(),
                       {"unshare", "-Urm", "sh", "-ec", R"(mount --bind "$1" "$2"; shift 2; "$@")",
                        "sh", folder / "outside.json", folder / "inside.json"});
        return command;
    };
    if (Process(inContainer({"true"})).finish() != 0) {
        GTEST_SKIP() << "this system lets no test mount a file";
    }
    Process game(inContainer(
        sandbox(running("access", {"--frames", "2", "--save", folder / "inside.json"}))));
    EXPECT_EQ(game.finish(), 1);
    EXPECT_TRUE(contains(game.errors(), "is mounted alone, so a backup beside it would not last"));
    EXPECT_EQ(readText(folder / "outside.json"), "the good one");
}

}  // namespace
}  // namespace graft::test
