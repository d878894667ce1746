// What history costs: one checkpoint against a copy of the components' bytes, and frames with
// history against frames without. The sides take turns.
#include "measuring.hpp"
#include "motion.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

#include <array>
#include <cstring>
#include <random>

namespace {

using graft::host::HistoryOptions;

class Movers {
public:
    /// With `churned`, a random half has been destroyed and spawned again.
    Movers(std::size_t count, bool churned) {
        require(static_cast<bool>(runtime_.load(MOTION_PLUGIN)), "the plugin did not load");
        std::vector<graft::Actor> actors(count);
        std::generate(actors.begin(), actors.end(), [&] { return spawn(); });
        if (churned) {
            std::shuffle(actors.begin(), actors.end(), std::mt19937(count));
            std::for_each_n(actors.begin(), count / 2, [](graft::Actor actor) { actor.destroy(); });
            std::generate_n(actors.begin(), count / 2, [&] { return spawn(); });
        }
    }

    graft::host::World& world() const { return *world_; }

    void keep(const HistoryOptions& options) const {
        require(static_cast<bool>(world_->keepHistory(options)), "history was refused");
    }

    double secondsFor(std::uint64_t frames) const {
        return secondsOf([&] {
            for (std::uint64_t frame = 0; frame < frames; ++frame) {
                benchmark::DoNotOptimize(world_->step(1.0 / 64));
            }
        });
    }

    void requireAWayBack() const {
        const std::uint64_t hash = world_->hash();
        require(world_->rewind(1) && world_->replay() && world_->hash() == hash,
                "the history does not lead back to the present");
    }

private:
    graft::Actor spawn() const {
        return world_->viewOf("motion").spawn("bench.Mover", Velocity{1, 2, 3});
    }

    graft::host::Runtime runtime_{{.log = [](const graft::host::LogEntry&) {}}};
    graft::host::World* world_ = &runtime_.createWorld();
};

// What a frame takes longer with a checkpoint in every frame. The copy writes to three buffers in
// turn.
void checkpointAgainstMemcpy(benchmark::State& state) {
    constexpr std::uint64_t perTurn = 12;
    const auto count = static_cast<std::size_t>(state.range(0));
    const Movers game(count, state.range(1) != 0);
    const Movers control(count, state.range(1) != 0);
    game.keep({.frames = 2, .interval = 1});
    const std::vector<char> source(count * (sizeof(Position) + sizeof(Velocity)), 1);
    std::array<std::vector<char>, 3> targets{source, source, source};
    game.secondsFor(perTurn);

    std::vector<double> checkpoints;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        checkpoints.push_back(game.secondsFor(perTurn) - control.secondsFor(perTurn));
        ratios.push_back(checkpoints.back() / secondsOf([&] {
                             for (std::size_t i = 0; i < perTurn; ++i) {
                                 std::memcpy(targets[i % targets.size()].data(), source.data(),
                                             source.size());
                                 benchmark::ClobberMemory();
                             }
                         }));
    }
    game.requireAWayBack();
    state.counters["checkpoint_ms"] = 1e3 * median(checkpoints) / perTurn;
    state.counters["ratio"] = median(ratios);
}

// Two equal Worlds. How they compare while neither has history is divided out, since they lie in
// different memory. Until the history is full, each checkpoint needs pages that are new to the
// process.
void framesWithHistoryAgainstWithout(benchmark::State& state) {
    const HistoryOptions options;
    const Movers game(static_cast<std::size_t>(state.range(0)), false);
    const Movers control(static_cast<std::size_t>(state.range(0)), false);
    const auto ratioOver = [&](std::uint64_t turns) {
        std::vector<double> ratios(turns);
        std::generate(ratios.begin(), ratios.end(), [&] {
            return game.secondsFor(options.interval) / control.secondsFor(options.interval);
        });
        return median(ratios);
    };
    constexpr std::uint64_t turns = 31;
    for ([[maybe_unused]] const auto once : state) {
        const double without = ratioOver(turns);
        game.keep(options);
        state.counters["filling_ratio"] =
            ratioOver(options.frames / options.interval + 2) / without;
        state.counters["ratio"] = ratioOver(turns) / without;
    }
    game.requireAWayBack();
}

BENCHMARK(checkpointAgainstMemcpy)
    ->ArgsProduct({sizes(), {0, 1}})
    ->ArgNames({"actors", "churned"})
    ->Iterations(21)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(framesWithHistoryAgainstWithout)
    ->ArgsProduct({sizes()})
    ->ArgName("actors")
    ->Iterations(1)
    ->Unit(benchmark::kMillisecond);

}  // namespace
