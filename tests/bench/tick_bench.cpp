// A whole frame of a really loaded plugin against a loop over two arrays. The two take turns, so
// that a change in the machine's speed hits both, and their results are compared at the end.
#include "measuring.hpp"
#include "motion.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

#include <vector>

namespace {

constexpr float dt = 1.0F / 64;
/// Long enough that each side runs from a warm cache.
constexpr int framesPerTurn = 50;

template <class Frame>
double secondsPerFrame(Frame frame) {
    const double seconds = secondsOf([&] {
        for (int i = 0; i < framesPerTurn; ++i) {
            frame();
        }
    });
    return seconds / framesPerTurn;
}

void tickAgainstPlainLoop(benchmark::State& state) {
    graft::host::Runtime runtime(
        {.log = [](const graft::host::LogEntry&) {}, .faults = {.guard = state.range(1) != 0}});
    require(static_cast<bool>(runtime.load(MOTION_PLUGIN)), "the plugin did not load");
    graft::host::World& world = runtime.createWorld();

    const auto count = static_cast<std::size_t>(state.range(0));
    std::vector<Position> positions(count);
    std::vector<Velocity> velocities;
    std::vector<graft::Actor> actors;
    for (std::size_t i = 0; i < count; ++i) {
        velocities.push_back({static_cast<float>(i % 7), 1, -static_cast<float>(i % 11)});
        actors.push_back(world.viewOf("motion").spawn("bench.Mover", velocities.back()));
    }

    std::vector<double> graftTimes;
    std::vector<double> plainTimes;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        graftTimes.push_back(secondsPerFrame([&] { benchmark::DoNotOptimize(world.step(dt)); }));
        plainTimes.push_back(secondsPerFrame([&] { moveAll(positions, velocities, dt); }));
        ratios.push_back(graftTimes.back() / plainTimes.back());
        state.SetIterationTime((graftTimes.back() + plainTimes.back()) * framesPerTurn);
    }

    for (std::size_t i = 0; i < count; ++i) {
        const Position* position = actors[i].get<Position>();
        require(position != nullptr && *position == positions[i], "the two sides disagree");
    }
    const double toNanosecondsEach = 1e9 / static_cast<double>(count);
    state.counters["graft_ns"] = median(graftTimes) * toNanosecondsEach;
    state.counters["plain_ns"] = median(plainTimes) * toNanosecondsEach;
    state.counters["ratio"] = median(ratios);
}

BENCHMARK(tickAgainstPlainLoop)
    ->ArgsProduct({{10'000, 100'000, 1'000'000}, {0, 1}})
    ->ArgNames({"actors", "guard"})
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
