// What the tools cost a game: while it listens with no client, and for a client's list of actors.
#include "measuring.hpp"
#include "rows.hpp"
#include "support/scratch.hpp"

#include <graft/tools/tools.hpp>

#include <benchmark/benchmark.h>

namespace {

class Movers {
public:
    explicit Movers(std::int64_t count) {
        require(static_cast<bool>(runtime.load(MOTION_PLUGIN)), "the plugin did not load");
        for (std::int64_t i = 0; i < count; ++i) {
            require(static_cast<bool>(world.spawn({"bench.Drifter"})), "a spawn failed");
        }
        require(static_cast<bool>(tools->useWorld(world, {.history = {.frames = 0}})), "no World");
    }

    graft::host::Runtime runtime{{.log = [](const graft::host::LogEntry&) {}, .workers = 1}};
    graft::host::World& world = runtime.createWorld();
    std::optional<graft::tools::Tools> tools{std::in_place, runtime};
};

/// One World takes turns in all three ways, since two Worlds differ by more than is measured here.
void listeningWithNoClient(benchmark::State& state) {
    constexpr int frames = 200;
    constexpr double dt = 1.0 / 64;
    const graft::test::Scratch folder;
    Movers game(state.range(0));
    graft::tools::Tools listening(game.runtime);
    require(listening.useWorld(game.world, {.history = {.frames = 0}}) &&
                listening.listen(folder / "game.sock"),
            "it does not listen");
    const auto secondsOfAFrame = [&](const auto& turn) {
        return secondsOf([&] {
                   for (int frame = 0; frame < frames; ++frame) {
                       require(static_cast<bool>(turn()), "a frame failed");
                   }
               }) /
               frames;
    };
    const auto through = [&](graft::tools::Tools& tools) {
        return secondsOfAFrame([&] { return tools.update() && tools.step(dt); });
    };
    std::vector<double> bare;
    std::vector<double> againstBare;
    std::vector<double> againstSilent;
    for ([[maybe_unused]] const auto turn : state) {
        bare.push_back(
            secondsOfAFrame([&] { return game.runtime.applyChanges() && game.world.step(dt); }));
        const double seconds = through(listening);
        againstBare.push_back(seconds / bare.back());
        againstSilent.push_back(seconds / through(*game.tools));
    }
    state.counters["frame_us"] = 1e6 * median(bare);
    state.counters["listening"] = median(againstSilent);
    state.counters["tools"] = median(againstBare);
}

/// A window asks for a page in each of its turns.
void pagingThroughActors(benchmark::State& state) {
    Movers game(state.range(0));
    const std::string line =
        R"(page {"count": 40, "first": )" + std::to_string(state.range(0) / 2) + "}";
    std::vector<double> times;
    double all = 0;
    for ([[maybe_unused]] const auto turn : state) {
        times.push_back(secondsOf([&] { require(!!game.tools->run(line), "there is no page"); }));
        all += times.back();
    }
    const double whole = secondsOf([&] { require(!!game.tools->run("actors"), "no actors"); });
    state.counters["mean_ms"] = 1e3 * all / static_cast<double>(times.size());
    state.counters["worst_ms"] = 1e3 * *std::ranges::max_element(times);
    state.counters["against_all"] = all / static_cast<double>(times.size()) / whole;
}

void forEachSize(Rows* benchmark) {
    for (const std::int64_t size : sizes()) {
        benchmark->Arg(size);
    }
}

BENCHMARK(listeningWithNoClient)->Apply(forEachSize)->Iterations(31);
BENCHMARK(pagingThroughActors)->Apply(forEachSize)->Iterations(500);

}  // namespace
