// What a reload costs the game: its pause as the World grows, and its memory as reloads add up.
#include "measuring.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <fstream>

namespace {

namespace fs = std::filesystem;
using graft::host::Report;

class Game {
public:
    Game(const fs::path& plugin, const char* archetype, std::size_t actors) {
        require(static_cast<bool>(runtime_.load(plugin.string())), "the plugin did not load");
        for (std::size_t i = 0; i < actors; ++i) {
            require(static_cast<bool>(world_->spawn({archetype})), "an actor did not spawn");
        }
    }

    Report reload() {
        Report report = runtime_.reload({runtime_.plugins().front().name});
        require(report.outcome == Report::Outcome::applied, "the reload was refused");
        return report;
    }

private:
    graft::host::Runtime runtime_{{.log = [](const graft::host::LogEntry&) {}}};
    graft::host::World* world_ = &runtime_.createWorld();
};

/// The steps of the transaction, which are all that the watcher leaves to the game thread.
double pauseOf(const Report& report) {
    double seconds = 0;
    for (const Report::Step& step : report.steps) {
        seconds += step.seconds;
    }
    return seconds;
}

void pauseOfACodeOnlyReload(benchmark::State& state) {
    Game small(MOTION_PLUGIN, "bench.Mover", 1'000);
    Game large(MOTION_PLUGIN, "bench.Mover", largestSize());
    std::vector<double> smallTimes;
    std::vector<double> largeTimes;
    for ([[maybe_unused]] const auto turn : state) {
        smallTimes.push_back(pauseOf(small.reload()));
        largeTimes.push_back(pauseOf(large.reload()));
    }
    state.counters["thousand_ms"] = 1e3 * median(smallTimes);
    state.counters["largest_ms"] = 1e3 * median(largeTimes);
    state.counters["ratio"] = median(largeTimes) / median(smallTimes);
}

double residentMegabytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

void memoryOverAThousandChangesOfLayout(benchmark::State& state) {
    constexpr std::size_t actors = 1'000;
    std::string folder = fs::temp_directory_path() / "graft-bench-XXXXXX";
    require(mkdtemp(folder.data()) != nullptr, "no folder could be made");
    const fs::path plugin = fs::path(folder) / "crowd.so";
    const auto build = [&](int number) {
        fs::copy_file(number % 2 == 0 ? FIXTURES "/crowd_v1.so" : FIXTURES "/crowd_v2.so", plugin,
                      fs::copy_options::overwrite_existing);
    };
    build(0);
    Game game(plugin, "crowd.Person", actors);
    double early = 0;
    for ([[maybe_unused]] const auto once : state) {
        for (int number = 1; number <= 1000; ++number) {
            build(number);
            require(game.reload().migratedValues == actors, "the layout did not change");
            early = number == 20 ? residentMegabytes() : early;
        }
    }
    state.counters["early_mb"] = early;
    state.counters["late_mb"] = residentMegabytes();
    state.counters["ratio"] = residentMegabytes() / early;
    fs::remove_all(folder);
}

// First, while the heap has no room left over in which a leak could hide.
BENCHMARK(memoryOverAThousandChangesOfLayout)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(pauseOfACodeOnlyReload)->Iterations(51)->Unit(benchmark::kMillisecond);

}  // namespace
