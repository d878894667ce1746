// Lets the contenders take turns, so that a change in the machine's speed hits them all.
#include "comparison.hpp"

#include "../measuring.hpp"
#include "tables.hpp"
#include "work.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <functional>
#include <iterator>

namespace {

struct Row {
    Work work;
    const char* name;
    const char* words;
    /// Against the better of EnTT and flecs.
    double target;
};

constexpr std::array rows{
    Row{Work::tick, "tick", "Tick, one archetype", 1},
    Row{Work::tickArchetypes, "tickArchetypes", "Tick, 26 archetypes", 1},
    Row{Work::tickChurned, "tickChurned", "Tick, after churn", 1},
    Row{Work::tickHalfInactive, "tickHalfInactive", "Tick, half inactive", 1.2},
    Row{Work::spawnThree, "spawnThree", "Spawn, 3 components", 0.7},
    Row{Work::spawnFive, "spawnFive", "Spawn, 5 components", 0.7},
    Row{Work::spawnThreeHooked, "spawnThreeHooked", "Spawn, 3 with hooks", 0.7},
    Row{Work::spawnFiveHooked, "spawnFiveHooked", "Spawn, 5 with hooks", 0.7},
    Row{Work::destroy, "destroy", "Destroy", 0.7},
    Row{Work::addAndRemove, "addAndRemove", "Add and remove", 1},
    Row{Work::activate, "activate", "Switch, no hook", 1},
    Row{Work::activateOneHook, "activateOneHook", "Switch, 1 hook", 1},
    Row{Work::activateFiveHooks, "activateFiveHooks", "Switch, 5 hooks", 1},
    Row{Work::notification, "notification", "Switch, one notification alone", 1},
    Row{Work::message, "message", "Queued message", 1},
    Row{Work::write, "write", "Notified write", 1.3},
    Row{Work::get, "get", "Get", 1.5},
    Row{Work::getBatched, "getBatched", "Get, batched", 1},
    Row{Work::memory, "memory", "Memory, bytes", 0.9},
    Row{Work::memoryOptional, "memoryOptional", "Memory with optional components, bytes", 1}};

using MakeTrial = std::unique_ptr<Trial> (*)(Work, std::size_t);

#ifdef BENCH_WITH_ENTT
constexpr MakeTrial withEntt = makeEnttTrial;
#else
constexpr MakeTrial withEntt = nullptr;
#endif
#ifdef BENCH_WITH_FLECS
constexpr MakeTrial withFlecs = makeFlecsTrial;
#else
constexpr MakeTrial withFlecs = nullptr;
#endif

const std::map<std::string, MakeTrial> contenders{
    {"graft", makeGraftTrial}, {"guarded", makeGuardedTrial}, {"entt", withEntt},
    {"flecs", withFlecs},      {"plain", makePlainTrial},     {"virtual", makeVirtualTrial}};

std::map<const Row*, std::map<std::int64_t, Samples>> measured;

/// The better peer is the one with the lower median, so that no lucky turn decides.
void addRatios(Samples& turns) {
    std::map<std::string, std::string> yardsticks;
    if (turns.contains("plain")) {
        yardsticks["plain"] = "plain";
    }
    for (const char* peer : {"entt", "flecs"}) {
        if (turns.contains(peer) && (!yardsticks.contains("peer") ||
                                     median(turns[peer]) < median(turns[yardsticks["peer"]]))) {
            yardsticks["peer"] = peer;
        }
    }
    for (const auto& [role, name] : yardsticks) {
        for (const std::string side : {"graft", "guarded"}) {
            std::ranges::transform(turns[side], turns[name],
                                   std::back_inserter(turns[ratioName(side, role)]),
                                   std::divides());
        }
    }
}

void compare(benchmark::State& state, const Row* row) {
    const auto actors = static_cast<std::size_t>(state.range(0));
    std::map<std::string, std::unique_ptr<Trial>> trials;
    for (const auto& [name, make] : contenders) {
        if (std::unique_ptr<Trial> trial = make != nullptr ? make(row->work, actors) : nullptr) {
            trials[name] = std::move(trial);
        }
    }
    Samples turns;
    for ([[maybe_unused]] const auto turn : state) {
        for (const auto& [name, trial] : trials) {
            trial->turn();  // It takes the caches back from the one before.
            turns[name].push_back(trial->turn());
        }
    }
    addRatios(turns);
    const std::uint64_t expected = trials["graft"]->digest();
    for (const auto& [name, trial] : trials) {
        require(trial->digest() == expected, (name + " disagrees with graft").c_str());
    }
    for (const auto& [name, values] : turns) {
        state.counters[name] = median(values);
        measured[row][state.range(0)][name].push_back(median(values));
    }
}

}  // namespace

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
void registerComparisons() {
    for (const Row& row : rows) {
        for (const std::int64_t actors : sizes()) {
            benchmark::RegisterBenchmark((std::string("compare/") + row.name).c_str(), compare,
                                         &row)
                ->Arg(actors)
                ->Iterations(std::clamp<std::int64_t>(2'000'000 / actors, 5, 21))
                ->Unit(benchmark::kMillisecond);
        }
    }
}
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

void printComparisons(std::ostream& out) {
    if (measured.empty()) {
        return;
    }
    std::vector<Line> lines;
    lines.reserve(measured.size());
    for (const auto& [row, bySize] : measured) {
        lines.push_back(
            {row->words, row->target, row->work < Work::tickHalfInactive ? 1.1 : 0, bySize});
    }
    printTables(out, lines);
    for (const auto& [name, make] : {std::pair("EnTT", withEntt), {"flecs", withFlecs}}) {
        if (make == nullptr) {
            out << '\n' << name << " is absent: CMake did not find it.\n";
        }
    }
}
