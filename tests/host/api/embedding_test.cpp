// What an engine supplies, and several Worlds in one Runtime.
#include "fixtures/tracer.hpp"
#include "support/stage.hpp"

#include <memory_resource>

namespace graft::test {
namespace {

class CountingMemory final : public std::pmr::memory_resource {
public:
    std::size_t inUse = 0;

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        inUse += bytes;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        inUse -= bytes;
        std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

/// Writes nested zones as "outer(inner)", leaving out the steps of the frame in which nothing ran.
class Outline final : public host::Profiler {
public:
    std::string text;

    void begin(const host::Zone& zone) override {
        starts_.push_back(zone.plugin.empty() ? text.size() : std::string::npos);
        text.append(zone.plugin)
            .append(zone.plugin.empty() ? "" : ":")
            .append(zone.type)
            .append(zone.type.empty() ? "" : ".");
        text.append(zone.name)
            .append(zone.actorName.empty() ? "" : "@")
            .append(zone.actorName)
            .append("(");
    }
    void end() override {
        if (starts_.back() != std::string::npos && text.back() == '(') {
            text.resize(starts_.back());
        } else {
            text += ")";
        }
        starts_.pop_back();
    }

private:
    std::vector<std::size_t> starts_;
};

using Embedding = TracerStage;

TEST_F(Embedding, AWorldsStorageComesFromTheEnginesAllocatorAndAllGoesBack) {
    CountingMemory memory;
    {
        host::Runtime own({.log = [](const host::LogEntry&) {}, .memory = &memory});
        must(own.loadDirectories({directory()}));
        host::World& crowded = own.createWorld();
        for (int i = 0; i < 2000; ++i) {
            must(crowded.spawn({"t.Pair"}));
        }
        EXPECT_GT(memory.inUse, 2000 * (sizeof(tracer::A) + sizeof(tracer::B)));
        install("tracer_v2", directory());
        must(own.reload());
        EXPECT_GT(memory.inUse,
                  2000 * (sizeof(tracer::A) + sizeof(tracer::B) + 2 * sizeof(double)));
    }
    EXPECT_EQ(memory.inUse, 0U);
}

TEST_F(Embedding, TheProfilerHearsOfEachStepAndEachCall) {
    const GraftActor x = given("t.Single", "x");
    given("t.Single", "y");
    must(ping(x, 1));
    Outline outline;
    must(runtime().setProfiler(&outline));
    during("x: A.onMessage 1", [&] {
        EXPECT_TRUE(contains(outcome(runtime().setProfiler(nullptr)), "wrong_phase"));
        must(world().setEnabled(x, "t.A", false));
    });
    step();
    must(runtime().setProfiler(nullptr));
    EXPECT_EQ(outline.text,
              "frame(messages(tracer:t.A.onMessage@x(tracer:t.A.onDisable@x()))pre_physics(tracer:"
              "t.A.update()))");
}

TEST_F(Embedding, EachWorldHasItsOwnQueuesClockAndObservers) {
    host::World& other = runtime().createWorld();
    const GraftActor here = given("t.Single", "here");
    const GraftActor there = must(other.spawn({"t.Single", "there"}));
    ASSERT_EQ(here, there);
    int created = 0;
    other.view().onCreated([&](Actor) { ++created; });
    spawn("");
    must(ping(here, 1));
    must(world().view().clock().setPaused(true));
    trace();

    must(other.step(1));
    EXPECT_EQ(trace(), Trace{"there: A.update"});
    must(world().view().clock().setPaused(false));
    step();
    EXPECT_EQ(trace(), (Trace{"here: A.onMessage 1", "here: A.update"}));
    EXPECT_EQ(created, 0);
}

TEST_F(Embedding, AnExceptionInTheEnginesOwnObserverIsReportedAndSuspendsNothing) {
    int calls = 0;
    world().view().onCreated(
        [&](Actor) { throw std::runtime_error("oops " + std::to_string(++calls)); });
    spawn("", "x");
    spawn("", "y");
    EXPECT_EQ(hostLog(),
              "graft threw in onCreated on actor x: oops 1\ngraft threw in onCreated on actor y: "
              "oops 2\n");
}

}  // namespace
}  // namespace graft::test
