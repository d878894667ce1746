#include "support/counted_heap.hpp"
#include "support/listener_stage.hpp"

namespace graft::test {
namespace {

class SteadyFrames : public Stage {
protected:
    SteadyFrames() : Stage({.workers = 2}) {
        load({"steady"});
        for (int i = 0; i < 200; ++i) {
            spawn("s.Turret");
        }
        // A thread gets its signal stack at its first hook, and a worker may come late.
        must(world().setResource("s.Counts", "awaitsWorker", true));
        EXPECT_TRUE(eventually([&] {
            allocationsIn(20);
            return must(world().getResource("s.Counts", "awaitsWorker")) == host::Value(false);
        }));
        allocationsIn(20);
    }

    std::size_t allocationsIn(int frames) {
        const std::size_t before = allocationsSoFar();
        for (int frame = 0; frame < frames; ++frame) {
            must(world().step(1.0 / 60));
        }
        return allocationsSoFar() - before;
    }
};

TEST_F(SteadyFrames, AllocateNothing) {
    const host::Value before = must(world().getResource("s.Counts"));
    EXPECT_EQ(allocationsIn(100), 0U);

    const host::Value after = must(world().getResource("s.Counts"));
    for (const char* work : {"hits", "alarms", "enters", "stays", "exits", "markers", "releases",
                             "changes", "visits", "scripts"}) {
        EXPECT_GE(*after.find(work)->as<std::int64_t>() - *before.find(work)->as<std::int64_t>(),
                  100 * 200)
            << work;
    }
    EXPECT_EQ(hostLog(), "");
}

TEST_F(SteadyFrames, AnAllocationInAPluginWouldBeCounted) {
    must(world().setResource("s.Counts", "wasteful", true));
    EXPECT_EQ(allocationsIn(5), 5U);
}

using SuspendedFrames = ListenerStage;

TEST_F(SuspendedFrames, AllocateNothingWhileManyEventsWait) {
    must(world().remove(named("x"), "left.Ear"));
    crash();
    for (int number = 0; number < 1000; ++number) {
        must(x().send(Mail{number}));
    }
    x().sendAfter(0.25, Mail{}, 0.25);
    step(3);
    const std::size_t before = allocationsSoFar();
    step(10);
    EXPECT_EQ(allocationsSoFar(), before);
    EXPECT_EQ(afterResuming().size(), 1003U) << "the messages, the timer once, and two periods";
}

}  // namespace
}  // namespace graft::test
