#include "support/fault_stage.hpp"

#ifndef _WIN32
#include <sys/mman.h>
#endif

#include <thread>

namespace graft::test {
namespace {

/// Runs every task on a thread that has never called a plugin.
class FreshThreads final : public host::Executor {
    void run(std::size_t count, Task task, void* context) override {
        std::vector<std::jthread> threads;
        for (std::size_t index = 0; index < count; ++index) {
            threads.emplace_back(task, context, index);
        }
    }
};

FreshThreads freshThreads;

class WorkerFault : public FaultStage {
protected:
    explicit WorkerFault(double watchdog = 0, host::Executor& executor = freshThreads)
        : FaultStage({.executor = &executor, .faults = {.watchdog = watchdog}}) {
        for (GraftActor& actor : actors_) {
            actor = spawn("faulty.Cluster");
        }
    }

    void load(std::size_t index, const char* how) {
        must(world().set(actors_.at(index), "faulty.Charge", "how", how));
    }
    std::string ticksOf(std::size_t index) const {
        return get(actors_.at(index), "faulty.Charge", "ticks");
    }

private:
    std::array<GraftActor, 1500> actors_{};
};

TEST_F(WorkerFault, SuspendsThePluginOnceTheOtherTilesAreDone) {
    int frames = 0;
    for (const auto& [how, mark] : {std::pair("access", "access"),
                                    {"abort", "abort"},
                                    {"overflow", "recursion"},

                                    {"throw", "throw"}}) {
        load(700, how);
        EXPECT_TRUE(contains(outcome(world().step(1)), " in update of faulty.Charge: "));
        step();
        EXPECT_TRUE(passesThrough(fault(), "strike.hpp", mark));
        EXPECT_EQ(ticksOf(1499), std::to_string(++frames));
        must(runtime().resume("faulty"));
    }
    EXPECT_EQ(ticksOf(700), "0");
    EXPECT_EQ(framesOfBystander(), "8");
}

TEST_F(WorkerFault, ThatOverflowsTheStackInTheAllocatorLeavesTheHeapUnlocked) {
    if (GRAFT_THREAD_SANITIZED) {
        GTEST_SKIP()
            << "ThreadSanitizer keeps the whole stack of each allocation, which takes minutes";
    }
    load(700, "overflow_in_malloc");
    EXPECT_TRUE(contains(outcome(world().step(1)), " in update of faulty.Charge: "));
    step();
    EXPECT_TRUE(passesThrough(fault(), "strike.hpp", "hoard"));
    EXPECT_EQ(ticksOf(1499), "1");
    EXPECT_EQ(framesOfBystander(), "2");
}

TEST_F(WorkerFault, InSeveralTilesAtOnceIsReportedForTheFirstOfThem) {
    load(3, "divide");
    load(700, "access");
    load(1400, "abort");
    EXPECT_FALSE(world().step(1));
    EXPECT_EQ(fault().kind, host::Fault::Kind::arithmetic);
    EXPECT_EQ(trace().size(), 1U);
}

#ifndef _WIN32
/// Its threads have their guards as glibc 2.42 makes them, if the kernel can.
class MarkedGuards final : public host::Executor {
    void run(std::size_t count, Task task, void* context) override {
        std::jthread([=] {
            pthread_attr_t attributes;
            void* end = nullptr;
            std::size_t size = 0;
            pthread_getattr_np(pthread_self(), &attributes);
            pthread_attr_getstack(&attributes, &end, &size);
            pthread_attr_getguardsize(&attributes, &size);
            pthread_attr_destroy(&attributes);
            constexpr int installGuard = 102;
            if (char* guard = static_cast<char*>(end) - size;
                madvise(guard, size, installGuard) == 0) {
                mprotect(guard, size, PROT_READ | PROT_WRITE);
            }
            for (std::size_t index = 0; index < count; ++index) {
                task(context, index);
            }
        });
    }
};

MarkedGuards markedGuards;

class WorkerWithMarkedGuard : public WorkerFault {
protected:
    WorkerWithMarkedGuard() : WorkerFault(0, markedGuards) {}
};

TEST_F(WorkerWithMarkedGuard, RecoversFromAnOverflowInTheAllocator) {
    if (GRAFT_THREAD_SANITIZED) {
        GTEST_SKIP() << "ThreadSanitizer keeps the whole stack of each allocation";
    }
    if (underQemu) {
        GTEST_SKIP() << "qemu says that it has marked the guard, but does nothing";
    }
    load(700, "overflow_in_malloc");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty.Charge: stack overflow"));
}
#endif

class WatchedWorker : public WorkerFault {
protected:
    WatchedWorker() : WorkerFault(0.05) {}
};

TEST_F(WatchedWorker, IsStoppedInAnEndlessLoop) {
    if (GRAFT_THREAD_SANITIZED) {
        GTEST_SKIP()
            << "ThreadSanitizer holds back the watchdog's signal until the loop calls a library";
    }
    load(3, "loop");
    load(1400, "loop_in_memset");
    EXPECT_TRUE(contains(outcome(world().step(1)), "faulty hung in update of faulty.Charge"));
    step();
    EXPECT_EQ(framesOfBystander(), "2");
}

}  // namespace
}  // namespace graft::test
