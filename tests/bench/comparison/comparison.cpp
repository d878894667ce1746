// Lets the contenders take turns, so that a change in the machine's speed hits them all.
#include "comparison.hpp"

#include "../measuring.hpp"
#include "work.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <iomanip>
#include <map>
#include <sstream>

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

/// By contender, and under "to_peer" and "to_plain" Graft's ratios.
using Samples = std::map<std::string, std::vector<double>>;

/// A sample for each repetition, by row and number of actors.
std::map<std::pair<const Row*, std::size_t>, Samples> measured;

void addRatios(Samples& turns) {
    const double graft = turns["graft"].back();
    std::vector<double> peers;
    for (const char* peer : {"entt", "flecs"}) {
        if (turns.contains(peer)) {
            peers.push_back(median(turns[peer]));
        }
    }
    if (!peers.empty()) {
        const bool first = turns.contains("entt") && peers.front() <= peers.back();
        turns["to_peer"].push_back(graft / turns[first ? "entt" : "flecs"].back());
    }
    if (turns.contains("plain")) {
        turns["to_plain"].push_back(graft / turns["plain"].back());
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
        addRatios(turns);
    }
    const std::uint64_t expected = trials["graft"]->digest();
    for (const auto& [name, trial] : trials) {
        require(trial->digest() == expected, (name + " disagrees with graft").c_str());
    }
    for (const auto& [name, values] : turns) {
        state.counters[name] = median(values);
        measured[{row, actors}][name].push_back(median(values));
    }
}

std::string cellOf(const Samples& samples, const std::string& name) {
    std::ostringstream text;
    if (const auto found = samples.find(name); found != samples.end()) {
        const double value = median(found->second);
        text << std::fixed << std::setprecision(value < 3 ? 2 : value < 30 ? 1 : 0) << value;
    }
    return text.str();
}

}  // namespace

void registerComparisons() {
    for (const Row& row : rows) {
        for (const std::int64_t actors : sizes()) {
            // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns it
            benchmark::RegisterBenchmark((std::string("compare/") + row.name).c_str(), compare,
                                         &row)
                ->Arg(actors)
                ->Iterations(std::clamp<std::int64_t>(2'000'000 / actors, 5, 21))
                ->Unit(benchmark::kMillisecond);
        }
    }
}

void printComparisons(std::ostream& out) {
    if (measured.empty()) {
        return;
    }
    out << "\n| Work | Actors | Graft | With guard | EnTT | flecs | Plain | Virtual "
           "| To plain | To best peer | Target |\n|---|---|---|---|---|---|---|---|---|---|---|\n";
    for (const auto& [key, samples] : measured) {
        const auto [row, actors] = key;
        out << "| " << row->words << " | " << actors;
        for (const char* name :
             {"graft", "guarded", "entt", "flecs", "plain", "virtual", "to_plain", "to_peer"}) {
            out << " | " << cellOf(samples, name);
        }
        const bool missed =
            samples.contains("to_peer") && median(samples.at("to_peer")) > row->target;
        out << " | " << row->target << (missed ? ", missed |\n" : " |\n");
    }
    for (const auto& [name, make] : {std::pair("EnTT", withEntt), {"flecs", withFlecs}}) {
        if (make == nullptr) {
            out << '\n' << name << " is absent: CMake did not find it.\n";
        }
    }
}
