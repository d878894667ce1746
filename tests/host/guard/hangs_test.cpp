#include "support/fault_stage.hpp"

#include <graft/graft.hpp>

#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>

#ifndef _WIN32
#include <poll.h>
#include <sched.h>
#include <unistd.h>
#endif

namespace graft::test {
namespace {

/// What the watchdog says from its own thread.
class Warnings {
public:
    host::LogSink sink() {
        return [this](const host::LogEntry& entry) {
            const std::scoped_lock lock(mutex_);
            text_ += "[" + std::string(entry.source) + "] " + std::string(entry.text) + "\n";
        };
    }
    std::string warnings() {
        const std::scoped_lock lock(mutex_);
        return text_;
    }

private:
    std::mutex mutex_;
    std::string text_;
};

class Watchdog : protected Warnings, public FaultStage {
protected:
    explicit Watchdog(double limit = 0.05, double whileSpawning = 0)
        : FaultStage(
              {.faults = {
                   .watchdog = limit, .watchdogWhileSpawning = whileSpawning, .warn = sink()}}) {}
};

class EachHang : public Watchdog, public testing::WithParamInterface<const char*> {};

TEST_P(EachHang, IsWarnedOfThenStoppedAndCostsOneEdit) {
    const GraftActor bomb = arm("update", GetParam());
    EXPECT_EQ(outcome(world().step(1)),
              "fault: faulty hung in update of faulty.Bomb: it ran beyond the watchdog's limit");
    EXPECT_TRUE(contains(warnings(), "[faulty] faulty has been in update of faulty.Bomb for "));
    EXPECT_TRUE(contains(warnings(), "strike.hpp:"));
    EXPECT_EQ(fault().backtrace.back().function, "update");

    setFuse(bomb, "", "");
    EXPECT_TRUE(must(rebuild({"faulty_v2"})).faults.empty());
    step();
    EXPECT_EQ(get(bomb, "faulty.Bomb", "ticks"), "1");
    EXPECT_EQ(framesOfBystander(), "2");
}

INSTANTIATE_TEST_SUITE_P(Hangs, EachHang,
                         testing::Values("loop", "loop_in_host", "loop_in_memset", "loop_in_malloc",
                                         "loop_of_throws", "loop_of_naps", "spin_lock", "deadlock",
                                         "wait"));

TEST_F(Watchdog, EndsOneLoopAfterAnother) {
    const GraftActor bomb = arm("update", "");
    for (const char* how : {"loop", "loop_in_host", "loop"}) {
        setFuse(bomb, "update", how);
        EXPECT_TRUE(contains(outcome(world().step(1)), "faulty hung in update"));
        must(runtime().resume("faulty"));
    }
    EXPECT_EQ(framesOfBystander(), "3");
}

// Now and then a visit comes just as an exception lands in its handler.
TEST_F(Watchdog, EndsALoopOfThrowsWhereverItFindsIt) {
    const GraftActor bomb = arm("update", "");
    for (int round = 0; round < (isShortRun ? 3 : 40); ++round) {
        setFuse(bomb, "update", "loop_of_throws");
        ASSERT_TRUE(contains(outcome(world().step(1)), "faulty hung in update"));
        ASSERT_EQ(fault().backtrace.back().function, "update");
        must(runtime().resume("faulty"));
    }
}

TEST_F(Watchdog, NamesAPlaceInAProjectUnderUsr) {
    arm("update", "loop_in_container");
    EXPECT_FALSE(world().step(1));
    EXPECT_TRUE(contains(warnings(), "/usr/src/app/game.cpp:"));
}

TEST_F(Watchdog, DoesNotBlameTheCallThatWaitedForTheLoop) {
    arm("onMessage", "loop", "mine");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty hung in onMessage"));
    EXPECT_EQ(get(named("phone"), "caller.Caller", "returns"), "1");
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 1 suspended"}));
}

TEST_F(Watchdog, BlamesALoopAndNotTheServiceAndHookThatItKeepsCalling) {
    arm("", "", "mine");
    set(named("phone"), "caller.Caller", "how", R"("again")");
    EXPECT_TRUE(contains(outcome(world().step(1)), "caller hung in update of caller.Caller"));
    EXPECT_EQ(plugins(), (Trace{"caller 1 suspended", "faulty 1 loaded"}));
}

TEST_F(Watchdog, BlamesAServiceThatDoesNotReturn) {
    set(named("phone"), "caller.Caller", "how", R"("loop_in_memset")");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty hung in a service that caller called"));
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 1 suspended"}));
}

TEST_F(Watchdog, LetsAReloadGetPastOnUnloadAndOnLoad) {
    plan("onUnload", "loop");
    EXPECT_TRUE(contains(summarise(must(rebuild({"faulty_v2"})).faults.at(0)), "hung in onUnload"));
    plan("onLoad", "loop");
    EXPECT_TRUE(contains(summarise(must(rebuild({"faulty_v1"})).faults.at(0)), "hung in onLoad"));
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 3 suspended"}));
}

// If each value had to hang in turn, the test would run into its time limit.
TEST_F(Watchdog, WaitsOnlyOnceForADestructorThatHangs) {
    std::string actors = R"({"components": {"faulty.Bomb": {}}})";
    for (int i = 0; i < 12; ++i) {
        actors += "," + actors;
    }
    scene(actors);
    plan("every destructor", "loop");
    step();
    const host::Report report = must(rebuild({"faulty_v2"}));
    EXPECT_TRUE(contains(summarise(report.faults.at(0)), "hung in the destructor of faulty."));
    EXPECT_EQ(world().count(), 4097U);
}

#ifndef _WIN32
TEST_F(Watchdog, LetsAReloadGetPastAStaticDestructor) {
    plan("static", "loop_in_memset");
    EXPECT_TRUE(contains(summarise(must(rebuild({"faulty_v2"})).faults.at(0)),
                         "hung in a static destructor"));
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 2 loaded"}));
}

constexpr const char* hidesWaits = "the kernel tells of qemu's system calls, not of the program's";

TEST_F(Watchdog, EndsASleepWhichItsWarningHasNotCutShort) {
    if (underQemu) {
        GTEST_SKIP() << hidesWaits;
    }
    arm("update", "sleep");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty hung in update"));
    EXPECT_TRUE(contains(warnings(), markedPlace("strike.hpp", "sleep")));
}

// The watchdog keeps signalling a call that it cannot stop, more often than these waits last.
TEST_F(Watchdog, LetsTheEnginesOwnWaitsEnd) {
    static int waits = 0;
    waits = 0;
    auto describe = [](Plugin& plugin) {
        plugin.system("engine.wait", {}, [](World, const Tick&) {
            ::usleep(1'100'000);
            ::poll(nullptr, 0, 400);
            ++waits;
        });
    };
    must(runtime().link(makePlugin("engine", "1.0", describe)));
    (void)world().step(1);
    EXPECT_EQ(waits, 1);
    // The watchdog's own thread may still be looking up the line.
    EXPECT_TRUE(
        eventually([&] { return warnings().find("engine has been in ") != std::string::npos; }));
}

// A signal wakes the thread, which then gets no processor until the watchdog has looked again.
TEST_F(Watchdog, LetsASleepGoOnInAThreadThatIsKeptFromItsProcessor) {
    if (underQemu) {
        GTEST_SKIP() << hidesWaits;
    }
    using namespace std::chrono_literals;
    static std::atomic<bool> hasBegun;
    static int result = 0;
    hasBegun = false;
    result = -1;
    auto describe = [](Plugin& plugin) {
        plugin.system("engine.wait", {}, [](World, const Tick&) {
            hasBegun = true;
            result = ::usleep(1'200'000);
        });
    };
    must(runtime().link(makePlugin("engine", "1.0", describe)));
    cpu_set_t processor{};
    CPU_SET(static_cast<unsigned>(::sched_getcpu()), &processor);
    const std::jthread rival([&] {
        ::sched_setaffinity(0, sizeof(processor), &processor);
        EXPECT_TRUE(eventually([] { return hasBegun.load(); }));
        std::this_thread::sleep_for(100ms);
        const auto end = std::chrono::steady_clock::now() + 1s;
        while (std::chrono::steady_clock::now() < end) {
        }
    });
    std::thread([&] {
        const sched_param priority{};
        ::sched_setaffinity(0, sizeof(processor), &processor);
        ::sched_setscheduler(0, SCHED_IDLE, &priority);
        must(runtime().adoptThread());
        (void)world().step(1);
    }).join();
    must(runtime().adoptThread());
    EXPECT_EQ(result, 0);
}

TEST_F(Watchdog, StopsALoopBetweenTheCallsThatItMakes) {
    arm("update", "loop_of_changes");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty hung in update"));
    EXPECT_TRUE(contains(fault().backtrace.front().function, "hang"));
}
#endif

TEST_F(Watchdog, LeavesManyShortCallsAloneHoweverLongTheyTakeTogether) {
    for (int i = 0; i < 2000; ++i) {
        spawn("faulty.Mine");
    }
    for (const std::clock_t start = std::clock(); std::clock() - start < CLOCKS_PER_SEC / 4;) {
        step();
    }
    EXPECT_EQ(plugins(), (Trace{"caller 1 loaded", "faulty 1 loaded"}));
}

class LoadingALevel : public Watchdog {
protected:
    LoadingALevel() : Watchdog(0.2, 3600) {}
};

TEST_F(LoadingALevel, GoesOnBeyondTheLimitWhileItCreatesActors) {
    const GraftActor bomb = arm("update", "load_level");
    step();
    EXPECT_EQ(get(bomb, "faulty.Bomb", "ticks"), "1");

    setFuse(bomb, "update", "loop");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty hung in update"));
    EXPECT_TRUE(contains(warnings(), "It is stopped at 0.2 s, or at 3600 s if it keeps creating"));
}

}  // namespace
}  // namespace graft::test
