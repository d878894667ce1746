#include "fixtures/flock.hpp"
#include "support/stage.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>
#include <thread>

namespace graft::test {
namespace {

using namespace flock;

/// Runs the tasks backwards, each on a new thread.
class Contrary final : public host::Executor {
public:
    std::size_t batchesRun = 0;
    std::size_t tasksRun = 0;

    void run(std::size_t count, Task task, void* context) override {
        ++batchesRun;
        for (std::size_t index = count; index > 0; --index, ++tasksRun) {
            std::thread(task, context, index - 1).join();
        }
    }
};

class OneByOne final : public host::Profiler {
    void begin(const host::Zone& /*zone*/) override {}
    void end() override {}
    bool perActor() const override { return true; }
};

class Parallel : public Stage {
protected:
    Parallel() : Stage({.workers = 4}) { load({"flock_v1"}); }

    /// Birds in many tiles, named by their numbers.
    std::vector<Actor> birds(int count) {
        std::vector<Actor> made;
        made.reserve(static_cast<std::size_t>(count));
        for (int i = 0; i < count; ++i) {
            made.push_back(actor("flock", spawn("k.Bird", std::to_string(i))));
        }
        return made;
    }

    /// The hash after a game in which the birds use every kind of command.
    std::uint64_t play(host::RuntimeOptions options, std::uint64_t seed = 1) {
        options.log = [](const host::LogEntry& entry) {
            EXPECT_EQ(entry.level, host::LogLevel::info) << entry.text;
        };
        host::Runtime own(std::move(options));
        install("flock_v1", directory());
        must(own.loadDirectories({directory()}));
        host::World& game = own.createWorld({seed});
        must(game.setResource("k.Rules", "lively", true));
        for (int i = 0; i < 3000; ++i) {
            must(game.spawn({"k.Bird"}));
        }
        for (int frame = 0; frame < 12; ++frame) {
            must(game.step(0.25));
            if (frame == 5) {
                install("flock_v2", directory());
                must(own.reload());
            }
        }
        EXPECT_NE(game.count(), 3000U);
        EXPECT_GT(game.viewOf("flock").swarm<Down>().rows().size(), 100U);
        return game.hash();
    }
};

TEST_F(Parallel, TheHashIsTheSameForAnyWorkersAnyExecutorAndUnderATrace) {
    const std::uint64_t alone = play({.workers = 1});
    EXPECT_EQ(play({.workers = 2}), alone);
    EXPECT_EQ(play({.workers = 4}), alone);

    Contrary contrary;
    EXPECT_EQ(play({.executor = &contrary}), alone);
    EXPECT_GT(contrary.tasksRun, 12U);
    OneByOne trace;
    EXPECT_EQ(play({.workers = 4, .profiler = &trace}), alone);
    EXPECT_NE(play({.workers = 4}, 2), alone);
}

TEST_F(Parallel, CommandsAreAppliedInTheOrderOfTheTiles) {
    const std::vector<Actor> all = birds(2000);
    for (const std::size_t i : {1999U, 3U, 700U, 4U, 100U}) {
        all[i].get<Wing>()->deed = Deed::log;
    }
    step();
    EXPECT_EQ(trace(), (Trace{"3: flap", "4: flap", "100: flap", "700: flap", "1999: flap"}));
}

TEST_F(Parallel, AnActorsComponentsStillTickInDeclaredOrder) {
    const std::vector<Actor> all = birds(1000);
    const Actor loose = viewOf("flock").spawn({}, Ear{}, Wing{});
    step(2);
    for (const Actor bird : all) {
        ASSERT_EQ(bird.get<Before>()->seen, 1);
        ASSERT_EQ(bird.get<After>()->seen, 2);
    }
    EXPECT_EQ(loose.get<Wing>()->beats, 2);
}

TEST_F(Parallel, FixedUpdateAndLateUpdateRunOnTheExecutorToo) {
    Contrary contrary;
    host::Runtime own({.log = [](const host::LogEntry&) {}, .executor = &contrary});
    must(own.load(utf8Of(fixture("beats"))));
    host::World& game = own.createWorld();
    must(game.view().clock().setFixedStep(0.125));
    std::vector<GraftActor> rattles(1000);
    std::ranges::generate(rattles, [&] { return must(game.spawn({"b.Rattle"})); });
    must(game.step(0.25));
    for (const GraftActor rattle : rattles) {
        ASSERT_EQ(host::toJson(must(game.get(rattle, "b.Count"))),
                  R"({"updates":1,"fixed":2,"late":1})");
    }
    EXPECT_EQ(contrary.batchesRun, 4U);
}

TEST_F(Parallel, OtherCallsFailOnEveryWorkerAndTheLogSaysSoOnce) {
    const std::vector<Actor> all = birds(1000);
    for (const Actor bird : all) {
        bird.get<Wing>()->deed = Deed::misbehave;
    }
    step();
    for (const Actor bird : all) {
        ASSERT_EQ(bird.get<Wing>()->refusals, 6);
    }
    EXPECT_EQ(trace("a parallel hook made a call that only the game thread may make").size(), 1U);
    EXPECT_FALSE(world().view().clock().paused());
}

TEST_F(Parallel, ACommandThatFailsIsLoggedAndObservable) {
    const std::vector<Actor> all = birds(2);
    all[0].get<Wing>()->deed = Deed::addEar;
    all[1].get<Wing>()->deed = Deed::spawnNothing;
    Trace refusals;
    world().view().onRefused([&](Actor actor, const Refusal& why) {
        refusals.push_back(std::string(actor.name()) + " " + graftStatusName(why.status));
    });
    step();
    EXPECT_EQ(refusals, (Trace{" unknown_pool", "0 already_present"}));
    EXPECT_EQ(hostLog(),
              "a parallel hook's call failed: there is no pool \"k.Nothing\"\n"
              "a queued add failed on actor 0: the actor has k.Ear already\n");
}

TEST_F(Parallel, TheFirstExceptionInTileOrderSuspendsThePlugin) {
    const std::vector<Actor> all = birds(2000);
    *all[1500].get<Wing>() = {.beats = 20, .deed = Deed::fail};
    *all[50].get<Wing>() = {.beats = 10, .deed = Deed::fail};
    EXPECT_EQ(outcome(world().step(1)), "exception: flock threw in update of k.Wing: boom 11");
    EXPECT_EQ(trace().size(), 1U);
    EXPECT_EQ(plugins(), Trace{"flock 1 suspended"});
}

TEST_F(Parallel, AnExceptionEndsItsTileAlsoUnderATrace) {
    const std::vector<Actor> all = birds(2);
    all[0].get<Wing>()->deed = Deed::fail;
    OneByOne profiler;
    must(runtime().setProfiler(&profiler));
    EXPECT_FALSE(world().step(1));
    must(runtime().setProfiler(nullptr));
    EXPECT_EQ(all[1].get<Wing>()->beats, 0);
}

TEST(ThreadPool, RunsEachTaskOnceOnAsManyThreadsAsItWasGiven) {
    struct Seen {
        std::atomic<int> arrived = 0;
        std::mutex mutex{};
        std::set<std::thread::id> threads{};
        std::vector<int> runs = std::vector<int>(100);
    } seen;
    const std::unique_ptr<host::Executor> pool = host::makeThreadPool(3);
    const auto meet = [](void* context, std::size_t) {
        auto& shared = *static_cast<Seen*>(context);
        ++shared.arrived;
        eventually([&] { return shared.arrived == 3; });
        const std::scoped_lock lock(shared.mutex);
        shared.threads.insert(std::this_thread::get_id());
    };
    pool->run(3, meet, &seen);
    EXPECT_EQ(seen.threads.size(), 3U);

    const auto count = [](void* context, std::size_t index) {
        ++static_cast<Seen*>(context)->runs[index];
    };
    for (std::size_t round = 0; round < 2000; ++round) {
        pool->run(round % 2 == 0 ? 100 : 0, count, &seen);
    }
    EXPECT_EQ(seen.runs, std::vector<int>(100, 1000));
}

}  // namespace
}  // namespace graft::test
