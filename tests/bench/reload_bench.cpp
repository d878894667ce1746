// What a reload costs the game: its pause as the World and the plugins grow, and its memory as
// reloads add up.
#include "measuring.hpp"
#include "rows.hpp"
#include "support/scratch.hpp"
#include "support/sketches.hpp"

#include <graft/host/json.hpp>
#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace {

namespace fs = std::filesystem;
using graft::host::Report;

class Game {
public:
    Game(const fs::path& plugin, const char* archetype, std::size_t actors) {
        require(static_cast<bool>(runtime_.load(plugin.string())), "the plugin did not load");
        for (std::size_t i = 0; i < actors; ++i) {
            const auto actor = world_->spawn({archetype});
            require(static_cast<bool>(actor), "an actor did not spawn");
            newest_ = *actor;
        }
    }

    GraftActor newest() const { return newest_; }
    graft::host::World& world() const { return *world_; }

    Report reload() {
        Report report = runtime_.reload({runtime_.plugins().front().name});
        require(report.outcome == Report::Outcome::applied, "the reload was refused");
        return report;
    }

private:
    graft::host::Runtime runtime_{{.log = [](const graft::host::LogEntry&) {}}};
    graft::host::World* world_ = &runtime_.createWorld();
    GraftActor newest_ = 0;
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

/// Plugins that each have `size` components, resources, messages, archetypes, systems, services and
/// observers, and beside them the plugin "edited", whose size is ten. Each archetype has an actor.
class ModularGame {
public:
    ModularGame(std::int64_t plugins, std::int64_t size) {
        writeEdited();
        for (std::int64_t plugin = 0; plugin < plugins; ++plugin) {
            graft::test::installSketch(folder_.path(), nameOf(plugin), 1,
                                       "many " + std::to_string(size));
        }
        applied(runtime_.loadDirectories({folder_.path()}));
        populate("edited", editedSize);
        for (std::int64_t plugin = 0; plugin < plugins; ++plugin) {
            populate(nameOf(plugin), size);
        }
    }

    double reloadFirst() { return applied(runtime_.reload({nameOf(0)})); }
    double reloadEdited() { return applied(runtime_.reload({"edited"})); }

    double changeALayout() {
        isWide_ = !isWide_;
        writeEdited();
        const Report report = runtime_.reload({"edited"});
        require(report.migratedValues == 1, "the layout did not change");
        return applied(report);
    }

    /// Every later plugin then changes its rank twice.
    double unloadAndLoadFirst() {
        const double unloading = applied(runtime_.unload(nameOf(0)));
        return unloading + applied(runtime_.load(nameOf(0)));
    }

    double loadIntoNewRuntime() {
        // The first load after a Runtime has ended unmaps that Runtime's code.
        reloadEdited();
        graft::host::Runtime runtime{{.log = ignore, .probeLimit = 0}};
        runtime.createWorld();
        return applied(runtime.loadDirectories({folder_.path()}));
    }

private:
    static constexpr std::int64_t editedSize = 10;

    static std::string nameOf(std::int64_t plugin) { return "p" + std::to_string(plugin); }
    static void ignore(const graft::host::LogEntry& /*entry*/) {}

    static double applied(const Report& report) {
        require(report.outcome == Report::Outcome::applied, "the change was refused");
        return pauseOf(report);
    }

    void writeEdited() {
        graft::test::installSketch(folder_.path(), "edited", 1,
                                   "many " + std::to_string(editedSize) +
                                       "; resource edited.Settings 0" + (isWide_ ? " wide" : ""));
    }

    void populate(const std::string& plugin, std::int64_t archetypes) {
        for (std::int64_t i = 0; i < archetypes; ++i) {
            const std::string archetype = plugin + ".A" + std::to_string(i);
            require(static_cast<bool>(world_->spawn({archetype})), "an actor did not spawn");
        }
    }

    graft::test::Scratch folder_;
    graft::host::Runtime runtime_{{.log = ignore, .probeLimit = 0}};
    graft::host::World* world_ = &runtime_.createWorld();
    bool isWide_ = false;
};

/// What the large game has ten times as many of.
enum class Growth { types, plugins };

void pauseInAGameOfTenTimes(benchmark::State& state, Growth growth,
                            double (ModularGame::*change)()) {
    const bool morePlugins = growth == Growth::plugins;
    ModularGame small(morePlugins ? 20 : 1, morePlugins ? 10 : 200);
    ModularGame large(morePlugins ? 200 : 1, morePlugins ? 10 : 2'000);
    std::vector<double> smallTimes;
    std::vector<double> largeTimes;
    for ([[maybe_unused]] const auto turn : state) {
        smallTimes.push_back((small.*change)());
        largeTimes.push_back((large.*change)());
    }
    state.counters["small_ms"] = 1e3 * median(smallTimes);
    state.counters["large_ms"] = 1e3 * median(largeTimes);
    state.counters["ratio"] = median(largeTimes) / median(smallTimes);
}

void elevenTimes(Rows* each) {
    each->Iterations(11)->Unit(benchmark::kMillisecond);
}

/// Most of that time goes into the faults of the new pages.
double secondsToCopyToFreshMemory(std::size_t bytes) {
    const std::vector<char> source(bytes, 1);
    void* const fresh =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(fresh != MAP_FAILED, "no memory could be mapped");
    const double seconds =
        secondsOf([&] { benchmark::DoNotOptimize(std::memcpy(fresh, source.data(), bytes)); });
    munmap(fresh, bytes);
    return seconds;
}

/// `size` is that of the component after the edit.
void pauseOfAChangeOfLayout(benchmark::State& state, const std::string& edit, std::size_t size) {
    const auto actors = static_cast<std::size_t>(state.range(0));
    const graft::test::Scratch folder;
    const auto build = [&](const std::string& which) {
        fs::copy_file(LAYOUT_PLUGINS + which + ".so", folder / "layout.so",
                      fs::copy_options::overwrite_existing);
    };
    std::vector<double> pauses;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        build("first");
        Game game(folder / "layout.so", "bench.Thing", actors);
        const char* const field = edit == "removed" ? "z" : "mass";
        require(static_cast<bool>(game.world().set(game.newest(), "bench.Body", field, 7.5)),
                "the field was not written");
        build(edit);
        malloc_trim(0);  // So that the reload gets fresh memory too.
        const Report report = game.reload();
        const auto kept = game.world().get(game.newest(), "bench.Body", field);
        require(report.migratedValues == actors && kept && graft::host::toJson(*kept) == "7.5",
                "the values did not migrate");
        pauses.push_back(pauseOf(report));
        ratios.push_back(pauses.back() / secondsToCopyToFreshMemory(actors * size));
    }
    state.counters["pause_ms"] = 1e3 * median(pauses);
    state.counters["ratio"] = median(ratios);
}

void atEachSize(Rows* each) {
    each->ArgsProduct({sizes()})->ArgName("actors")->Iterations(7)->Unit(benchmark::kMillisecond);
}

double residentMegabytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

void memoryOverAThousandChangesOfLayout(benchmark::State& state) {
    constexpr std::size_t actors = 1'000;
    const graft::test::Scratch folder;
    const fs::path plugin = folder / "crowd.so";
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
}

// First, while the heap has no room left over in which a leak could hide.
BENCHMARK(memoryOverAThousandChangesOfLayout)->Iterations(1)->Unit(benchmark::kMillisecond);
BENCHMARK(pauseOfACodeOnlyReload)->Iterations(51)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, types_reload_own, Growth::types,
                  &ModularGame::reloadFirst)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, types_reload_beside, Growth::types,
                  &ModularGame::reloadEdited)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, types_layout_beside, Growth::types,
                  &ModularGame::changeALayout)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, types_unload_and_load, Growth::types,
                  &ModularGame::unloadAndLoadFirst)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, types_start, Growth::types,
                  &ModularGame::loadIntoNewRuntime)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, plugins_reload_beside, Growth::plugins,
                  &ModularGame::reloadEdited)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, plugins_layout_beside, Growth::plugins,
                  &ModularGame::changeALayout)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, plugins_unload_and_load, Growth::plugins,
                  &ModularGame::unloadAndLoadFirst)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseInAGameOfTenTimes, plugins_start, Growth::plugins,
                  &ModularGame::loadIntoNewRuntime)
    ->Apply(elevenTimes);
BENCHMARK_CAPTURE(pauseOfAChangeOfLayout, added, "added", 24)->Apply(atEachSize);
BENCHMARK_CAPTURE(pauseOfAChangeOfLayout, reordered, "reordered", 20)->Apply(atEachSize);
BENCHMARK_CAPTURE(pauseOfAChangeOfLayout, widened, "widened", 32)->Apply(atEachSize);
BENCHMARK_CAPTURE(pauseOfAChangeOfLayout, removed, "removed", 16)->Apply(atEachSize);

}  // namespace
