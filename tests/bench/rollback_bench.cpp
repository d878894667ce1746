// What history costs a game at its worst moments: the longest frame against the median, and going
// back in every frame against the frames alone.
#include "measuring.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>

namespace {

class Populace {
public:
    Populace(const char* plugin, const char* archetype, std::int64_t count, bool named) {
        require(static_cast<bool>(runtime_.load(plugin)), "the plugin did not load");
        for (std::int64_t i = 0; i < count; ++i) {
            const std::string name = named ? "actor number " + std::to_string(i) : "";
            require(static_cast<bool>(world_->spawn({.archetype = archetype, .name = name})),
                    "a spawn was refused");
        }
    }

    graft::host::Runtime& runtime() { return runtime_; }
    graft::host::World& world() const { return *world_; }
    void keepHistory() const {
        require(static_cast<bool>(world_->keepHistory({.frames = 1800})), "history was refused");
    }
    void run(std::uint64_t frames) const {
        for (std::uint64_t frame = 0; frame < frames; ++frame) {
            benchmark::DoNotOptimize(world_->step(1.0 / 64));
        }
    }

private:
    graft::host::Runtime runtime_{{.log = [](const graft::host::LogEntry&) {}}};
    graft::host::World* world_ = &runtime_.createWorld();
};

// Each turn has the frames from one checkpoint to the next, and then a reload and one more frame.
void longestFrameAgainstMedian(benchmark::State& state) {
    Populace game(FOLK_PLUGIN, "bench.Villager", state.range(0), true);
    game.keepHistory();
    game.run(1);
    std::vector<double> medians;
    std::vector<double> longest;
    std::vector<double> afterReload;
    for ([[maybe_unused]] const auto turn : state) {
        std::vector<double> frames(graft::host::HistoryOptions().interval + 1);
        std::generate(frames.begin(), frames.end(),
                      [&] { return secondsOf([&] { game.run(1); }); });
        medians.push_back(median(frames));
        longest.push_back(std::ranges::max(frames) / medians.back());
        require(static_cast<bool>(game.runtime().reload({"folk"})), "the reload was refused");
        afterReload.push_back(secondsOf([&] { game.run(1); }) / medians.back());
    }
    require(game.world().history().oldest == 0, "the history has lost its past");
    state.counters["median_ms"] = 1e3 * median(medians);
    state.counters["ratio"] = median(longest);
    state.counters["reload_ratio"] = median(afterReload);
}

// The other side has no history, and only runs eight frames.
void rollbackAgainstItsFrames(benchmark::State& state) {
    constexpr std::uint64_t back = 8;
    constexpr int rounds = 120;
    const Populace game(MOTION_PLUGIN, "bench.Drifter", state.range(0), state.range(1) != 0);
    const Populace control(MOTION_PLUGIN, "bench.Drifter", state.range(0), state.range(1) != 0);
    game.keepHistory();
    game.run(back);
    control.run(back);
    const auto ratioOf = [&](auto goBackAndForth) {
        const double seconds = secondsOf([&] {
            for (int round = 0; round < rounds; ++round) {
                game.run(1);
                goBackAndForth();
            }
        });
        // The new frame is no part of going back.
        return (seconds / secondsOf([&] { control.run(rounds * back); })) - 1.0 / back;
    };
    std::vector<double> rollbacks;
    std::vector<double> rewinds;
    for ([[maybe_unused]] const auto turn : state) {
        rollbacks.push_back(ratioOf([&] {
            require(static_cast<bool>(game.world().rollBack(back)), "the rollback was refused");
            game.run(back);
        }));
        rewinds.push_back(ratioOf([&] {
            const bool wentBack = static_cast<bool>(game.world().rewind(back));
            const graft::host::Result<graft::host::Replayed> replayed = game.world().replay();
            require(wentBack && replayed && !replayed->difference, "the replay has failed");
        }));
    }
    state.counters["ratio"] = median(rollbacks);
    state.counters["replay_ratio"] = median(rewinds);
}

BENCHMARK(longestFrameAgainstMedian)
    ->Arg(std::min<std::int64_t>(sizes().back(), 100'000))
    ->ArgName("actors")
    ->Iterations(5)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(rollbackAgainstItsFrames)
    ->ArgsProduct({{10'000}, {0, 1}})
    ->ArgNames({"actors", "named"})
    ->Iterations(15)
    ->Unit(benchmark::kMillisecond);

}  // namespace
