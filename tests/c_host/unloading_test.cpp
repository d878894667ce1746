// A program closes the library that the host is in, and carries on. See module_user.c.
#include "support/checks.hpp"
#include "support/process.hpp"

#include <csignal>
#include <regex>
#include <sstream>

namespace graft::test {
namespace {

class Unloading : public testing::TestWithParam<const char*> {
protected:
    Unloading() {
        fs::create_directory(plugins());
        fs::create_directory(scratch_ / "tmp");
        install("runner_v1", plugins());
    }

    fs::path plugins() const { return scratch_ / "plugins"; }
    bool isExtension() const { return std::string_view(GetParam()) == "Extension"; }

    /// What the program has said, and then how it ended.
    std::string run(const std::string& steps) {
        fs::path module = isExtension() ? fixture("closable") : fs::path(GRAFT_HOST_SHARED);
        Words command{inBuild("bin/module_user" GRAFT_PROGRAM_SUFFIX), module.make_preferred()};
        std::istringstream words(steps);
        for (std::string word; words >> word;) {
            command.emplace_back(word);
        }
        // Blocks in the threads' caches would count as in use, and each arena maps 64 MiB.
        Process user(command, {temporariesIn(scratch_ / "tmp"),
                               "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:"
                               "glibc.malloc.arena_max=1:glibc.pthread.stack_cache_size=0"});
        user.write(utf8Of(plugins()));
        const int status = user.finish();
        log_ = user.errors();
        return user.output() + "exit " + std::to_string(status);
    }

    const std::string& log() const { return log_; }
    bool hasLeftFiles() const { return !fs::is_empty(scratch_ / "tmp"); }

private:
    Scratch scratch_;
    std::string log_;
};

INSTANTIATE_TEST_SUITE_P(Host, Unloading, testing::Values("SharedHost", "Extension"),
                         [](const auto& each) { return each.param; });

/// It uses the probe, the watcher, the watchdog, a worker, the tools, a reload and the guard.
const std::string wholeLife = " open begin play use-tools reload play-a-crash end close ";

TEST_P(Unloading, TheLibraryLeavesMemoryAndCanBeLoadedAgain) {
    EXPECT_EQ(run(wholeLife + wholeLife), "faulted;unmapped;faulted;unmapped;exit 0") << log();
    EXPECT_TRUE(contains(log(), "bad access"));
    EXPECT_FALSE(contains(log(), "probe"));
    EXPECT_FALSE(hasLeftFiles());
}

TEST_P(Unloading, SoDoesOneWhosePluginsWereLoadedInPlace) {
    const std::string life = " open begin-in-place play end close ";
    EXPECT_EQ(run(life + life), "unmapped;unmapped;exit 0") << log();
}

TEST_P(Unloading, AThreadThatHasPlayedCanEndAfterwards) {
    EXPECT_EQ(run("open begin start-guest end close join-guest"), "unmapped;joined;exit 0")
        << log();
}

TEST_P(Unloading, ALaterCrashReachesTheEnginesHandler) {
    const std::string life = "install-earlier open begin play start-guest end close ";
    for (const char* crash : {"crash", "abort", "crash-guest"}) {
        EXPECT_EQ(run(life + crash), "unmapped;earlier handler;exit 42") << crash << log();
    }
}

TEST_P(Unloading, AHandlerThatCameAfterTheHostsStillReachesTheOneBefore) {
    const std::string life = "install-earlier open begin install-later play end close ";
    const std::string crash = onWindows ? "abort" : "crash";
    EXPECT_EQ(run(life + crash), "unmapped;later handler;earlier handler;exit 42") << log();
    EXPECT_EQ(run(life + "remove-later abort"), "unmapped;earlier handler;exit 42") << log();
    EXPECT_EQ(run(life + "open begin play-a-crash end close " + crash),
              "unmapped;faulted;unmapped;later handler;earlier handler;exit 42")
        << log();
}

TEST_P(Unloading, APluginThatAsksToStayKeepsTheHostUntilTheProcessEnds) {
    install("threaded", plugins());
    EXPECT_EQ(run("open begin play end close open begin play end close"), "mapped;mapped;exit 0");
    EXPECT_TRUE(contains(
        log(), "threaded stays mapped, and so does the host's library: it has asked to stay"));
}

TEST_P(Unloading, ARuntimeThatIsNotEndedDoesNoHarm) {
    if (isExtension() && onWindows) {
        GTEST_SKIP() << "a static cannot wait for threads under the loader's lock";
    }
    // The extension's is a static.
    EXPECT_EQ(run("install-earlier open begin play close crash"),
              (isExtension() ? "un" : "") + std::string("mapped;earlier handler;exit 42"))
        << log();
    EXPECT_EQ(run("open begin play"), "exit 0") << log();
}

#ifndef _WIN32

TEST_P(Unloading, APluginThatTheSystemKeepsHoldsTheHostToo) {
    install("pinned", plugins());
    EXPECT_EQ(run("open begin play end close"), "mapped;exit 0");
    EXPECT_TRUE(contains(log(), "pinned stays mapped, and so does the host's library: the system"));
}

TEST_P(Unloading, ALaterHandlerCanStillPassACrashToTheDefaultAction) {
    const std::string life = " open begin install-later end close ";
    const auto endedBy = [](int signal) { return "exit " + std::to_string(128 + signal); };
    EXPECT_EQ(run("install-none" + life + "crash"), "unmapped;later handler;" + endedBy(SIGSEGV));
    EXPECT_EQ(run("install-none" + life + "abort"), "unmapped;later handler;" + endedBy(SIGABRT));
    EXPECT_EQ(run("install-earlier-once" + life + "crash"),
              "unmapped;later handler;earlier handler;" + endedBy(SIGSEGV));
}

TEST_P(Unloading, NothingIsLeftBehind) {
    // The first lives leave what the C and C++ libraries set up once.
    const std::string said = run("measure" + wholeLife + wholeLife + "measure" + wholeLife +
                                 wholeLife + wholeLife + "measure");
    const std::regex line(R"(\n(.*) \| mapped (\d+) \| heap (\d+)\n)");
    const std::vector<std::smatch> measured(std::sregex_iterator(said.begin(), said.end(), line),
                                            {});
    ASSERT_EQ(measured.size(), 3U) << said << log();
    EXPECT_TRUE(said.ends_with("exit 0")) << log();
    EXPECT_EQ(measured[2].str(1), measured[0].str(1));
    // The sanitizers have an allocator of their own, and look for leaks themselves.
    if (GRAFT_SANITIZED == 0) {
        EXPECT_EQ(measured[2].str(2), measured[1].str(2));
        // A block may be given a few bytes more than before.
        EXPECT_LT(std::stol(measured[2].str(3)), std::stol(measured[1].str(3)) + 96);
    }
}

#endif

}  // namespace
}  // namespace graft::test
