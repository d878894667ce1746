// One Runtime for each match, on a pool of threads.
#include "support/checks.hpp"
#include "support/scratch.hpp"
#include "support/this_process.hpp"

#include <graft/host/runtime.hpp>

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

namespace graft::test {
namespace {

class Match {
public:
    Match(const fs::path& plugins, host::RuntimeOptions options, std::uint64_t seed)
        : runtime_(std::move(options)) {
        must(runtime_.loadDirectories({plugins}));
        runtime_.watch();
        world_ = &runtime_.createWorld({seed});
    }

    /// Each makes the calling thread the game thread.
    host::Runtime& runtime() {
        must(runtime_.adoptThread());
        return runtime_;
    }
    host::World& world() {
        must(runtime_.adoptThread());
        return *world_;
    }

    /// Enough of them for several tiles, so that workers take part.
    void addBirds() {
        must(world().setResource("k.Rules", "lively", true));
        for (int i = 0; i < 50; ++i) {
            must(world().spawn({"k.Bird"}));
        }
    }

    /// Whether the watcher has brought it a second build by now.
    bool isReloaded() {
        must(runtime().applyChanges());
        return runtime_.plugins().at(0).generation == 2;
    }

private:
    host::Runtime runtime_;
    host::World* world_ = nullptr;
};

class Server : public testing::Test {
protected:
    Server() { fs::create_directories(scratch_ / "tmp"); }

    /// A directory of plugins.
    fs::path deploy(std::string_view folder, std::string_view fixture) const {
        fs::create_directories(scratch_ / folder);
        install(fixture, scratch_ / folder);
        return scratch_ / folder;
    }

    std::unique_ptr<Match> open(const fs::path& plugins, double probeLimit = 0,
                                std::uint64_t seed = 0) const {
        host::RuntimeOptions options{.log = [](const host::LogEntry&) {},
                                     .temporaryDirectory = scratch_ / "tmp",
                                     .probeLimit = probeLimit};
        options.faults.watchdog = watchdog_;
        options.faults.warn = options.log;
        return std::make_unique<Match>(plugins, options, seed);
    }
    void setWatchdog(double seconds) { watchdog_ = seconds; }

    /// The second of four matches fails in that way, in a parallel hook.
    void expectFaultInOneMatch(const char* how) const;

    /// Calls `work(number)` for each number below `count`, on four threads. With each `turn`, a
    /// number goes to another thread.
    static void onPool(std::size_t count, std::size_t turns,
                       const std::function<void(std::size_t)>& work) {
        constexpr std::size_t size = 4;
        // A std::barrier misses wake-ups under MinGW.
        std::mutex mutex;
        std::condition_variable arrived;
        std::size_t arrivals = 0;
        std::vector<std::jthread> pool;
        for (std::size_t thread = 0; thread < size; ++thread) {
            pool.emplace_back([&, thread] {
                for (std::size_t turn = 0; turn < turns; ++turn) {
                    for (std::size_t each = (thread + turn) % size; each < count; each += size) {
                        EXPECT_NO_THROW(work(each));
                    }
                    std::unique_lock lock(mutex);
                    ++arrivals;
                    arrived.notify_all();
                    arrived.wait(lock, [&] { return arrivals >= size * (turn + 1); });
                }
            });
        }
    }

private:
    Scratch scratch_;
    double watchdog_ = 0;
};

TEST_F(Server, ManyMatchesReloadOnAFewThreadsAndEndAsIfEachHadRunAlone) {
    // In full, more than a user may have of inotify instances.
    constexpr std::size_t count = isShortRun ? 16 : 140;
    constexpr std::size_t seeds = 3;
    constexpr std::size_t frames = 4;
    const fs::path plugins = deploy("plugins", "flock_v1");
    std::thread([] {}).join();  // A sanitizer starts a thread of its own with the first.
    const std::size_t threadsBefore = countThreads();

    std::vector<std::unique_ptr<Match>> matches(count);
    const auto play = [&](std::size_t each) { must(matches[each]->world().step(0.25)); };
    onPool(count, 1, [&](std::size_t each) {
        matches[each] = open(plugins, 0, each % seeds);
        matches[each]->addBirds();
    });
    onPool(count, frames, play);
    deploy("plugins", "flock_v2");
    onPool(count, 1, [&](std::size_t each) {
        EXPECT_TRUE(eventually([&] { return matches[each]->isReloaded(); }));
    });
    onPool(count, frames, play);
    // The workers, the thread for notices, and the most readers.
    EXPECT_LE(countThreads(), threadsBefore + std::thread::hardware_concurrency() - 1 + 1 + 8);
    EXPECT_EQ(countDirectoryWatches().value_or(1), 1U);

    std::vector<std::uint64_t> hashes(count);
    onPool(count, 1, [&](std::size_t each) {
        hashes[each] = matches[each]->world().hash();
        matches[each].reset();
    });
    EXPECT_TRUE(eventually([&] { return countThreads() <= threadsBefore; }));
    EXPECT_EQ(countDirectoryWatches().value_or(0), 0U);

    for (std::size_t seed = 0; seed < seeds; ++seed) {
        matches[0] = open(deploy("alone", "flock_v1"), 0, seed);
        matches[0]->addBirds();
        for (std::size_t frame = 0; frame < 2 * frames; ++frame) {
            if (frame == frames) {
                deploy("alone", "flock_v2");
                must(matches[0]->runtime().reload());
            }
            play(0);
        }
        for (std::size_t each = seed; each < count; each += seeds) {
            EXPECT_EQ(hashes[each], matches[0]->world().hash()) << each;
        }
    }
    EXPECT_NE(hashes[0], hashes[1]);
}

void Server::expectFaultInOneMatch(const char* how) const {
    const fs::path plugins = deploy("plugins", "faulty_v1");
    std::vector<std::unique_ptr<Match>> matches(4);
    onPool(matches.size(), 1, [&](std::size_t each) {
        matches[each] = open(plugins);
        for (int i = 0; i < 50; ++i) {
            const GraftActor cluster =
                must(matches[each]->world().spawn({"faulty.Cluster", "one"}));
            must(matches[each]->world().set(cluster, "faulty.Charge", "how", each == 1 ? how : ""));
        }
    });
    std::atomic<int> faults = 0;
    onPool(matches.size(), 10,
           [&](std::size_t each) { faults += matches[each]->world().step(0.25) ? 0 : 1; });
    EXPECT_EQ(faults, 1);
    for (std::size_t each = 0; each < matches.size(); ++each) {
        const host::World& world = matches[each]->world();
        EXPECT_EQ(world.hasFaulted(), each == 1);
        EXPECT_EQ(must(world.get(must(world.find("one")), "faulty.Charge", "ticks")),
                  host::Value(each == 1 ? 0 : 10));
    }
}

TEST_F(Server, ACrashSuspendsThePluginInItsOwnMatchAlone) {
    expectFaultInOneMatch("access");
}

TEST_F(Server, AHangIsStoppedInItsOwnMatchAlone) {
    if (GRAFT_THREAD_SANITIZED) {
        GTEST_SKIP() << "ThreadSanitizer holds back the watchdog's signal";
    }
    setWatchdog(0.2);
    expectFaultInOneMatch("loop");
}

// If anything waited for the probe that hangs, this would take an hour.
TEST_F(Server, AProbeThatHangsHoldsUpNoOtherGameAndNoMatchsEnd) {
    constexpr double hour = 3600;
    const fs::path sick = deploy("sick", "saboteur_v1");
    std::unique_ptr<Match> first = open(sick, hour);
    std::unique_ptr<Match> second = open(sick, hour);
    const std::unique_ptr<Match> third = open(sick, hour);
    const std::unique_ptr<Match> other = open(deploy("healthy", "flock_v1"));
    install("saboteur_v1", sick, "initialiser sleep 1");
    ASSERT_TRUE(eventually(hasChildProcess));

    deploy("healthy", "flock_v2");
    EXPECT_TRUE(eventually([&] { return other->isReloaded(); }));
    EXPECT_TRUE(hasChildProcess());
    EXPECT_FALSE(third->isReloaded());
    second.reset();
    first.reset();
}

TEST_F(Server, EachMatchRefusesABadBuildAndTakesTheNextWhileOthersEnd) {
    const fs::path plugins = deploy("plugins", "saboteur_v1");
    std::vector<std::unique_ptr<Match>> matches(3);
    for (std::unique_ptr<Match>& match : matches) {
        match = open(plugins, 60);
    }
    install("saboteur_v1", plugins, "initialiser abort 1");
    matches.erase(matches.begin());
    for (const std::unique_ptr<Match>& match : matches) {
        ASSERT_TRUE(eventually([&] { return !match->runtime().applyChanges(); }));
        EXPECT_TRUE(contains(outcome(match->runtime().lastReport()), "crashed the probe process"));
    }
    matches.erase(matches.begin());
    install("saboteur_v1", plugins, "nowhere abort 1");
    EXPECT_TRUE(eventually([&] { return matches[0]->isReloaded(); }));
}

#ifndef _WIN32
TEST_F(Server, MatchesThatWatchTheSameDirectoryShareAProbe) {
    constexpr int count = 10;
    const fs::path plugins = deploy("plugins", "flock_v1");
    std::vector<std::unique_ptr<Match>> matches(count);
    for (std::unique_ptr<Match>& match : matches) {
        match = open(plugins, 60);
    }
    static std::atomic<int> probes;
    probes = 0;
    const auto before = std::signal(SIGCHLD, [](int /*signal*/) { ++probes; });
    deploy("plugins", "flock_v2");
    for (const std::unique_ptr<Match>& match : matches) {
        EXPECT_TRUE(eventually([&] { return match->isReloaded(); }));
    }
    EXPECT_TRUE(eventually([] { return probes > 0; }));
    std::signal(SIGCHLD, before);
    // The build may arrive in the middle of a round, and the next round probes again.
    EXPECT_LT(probes, count / 2);
}
#endif

}  // namespace
}  // namespace graft::test
