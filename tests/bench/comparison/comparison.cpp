// Lets the contenders take turns, so that a change in the machine's speed hits them all.
#include "comparison.hpp"

#include "../measuring.hpp"
#include "graft_trial.hpp"
#include "rows.hpp"
#include "tables.hpp"

#include <benchmark/benchmark.h>

#include <functional>
#include <iterator>

namespace {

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

template <bool guard>
std::unique_ptr<Trial> withGraft(Work work, std::size_t actors) {
    return makeGraftTrial(work, actors, {.guard = guard});
}

const std::map<std::string, MakeTrial> contenders{
    {"graft", withGraft<false>}, {"guarded", withGraft<true>}, {"entt", withEntt},
    {"flecs", withFlecs},        {"plain", makePlainTrial},    {"virtual", makeVirtualTrial}};

using Trials = std::map<std::string, std::unique_ptr<Trial>>;

std::map<const Row*, std::map<std::int64_t, Samples>> measured;

void addRatio(Samples& turns, const char* name, const char* above, const char* below) {
    std::ranges::transform(turns.at(above), turns.at(below), std::back_inserter(turns[name]),
                           std::divides());
}

/// The better peer is the one with the lower median, so that no lucky turn decides.
void addRatios(const Trials& remaining, Samples& turns) {
    addRatio(turns, guardRatio, "guarded", "graft");
    if (turns.contains("plain")) {
        addRatio(turns, plainRatio, "graft", "plain");
    }
    const char* better = nullptr;
    for (const char* peer : {"entt", "flecs"}) {
        if (remaining.contains(peer) &&
            (better == nullptr || median(turns[peer]) < median(turns[better]))) {
            better = peer;
        }
    }
    if (better != nullptr) {
        addRatio(turns, peerRatio, "graft", better);
    }
}

void requireAgreement(const Trials& trials) {
    const std::uint64_t expected = trials.at("graft")->digest();
    for (const auto& [name, trial] : trials) {
        require(trial->digest() == expected, (name + " disagrees with graft").c_str());
    }
}

/// After the first turn, ends the trials that no ratio will need. They would take most of the time.
void dropTheSlow(Trials& trials, Samples& turns) {
    trials.erase("virtual");
    if (turns.contains("entt") && turns.contains("flecs")) {
        for (const auto& [peer, other] : {std::pair("entt", "flecs"), {"flecs", "entt"}}) {
            if (turns[peer].front() > 2 * turns[other].front()) {
                trials.erase(peer);
            }
        }
    }
}

/// Odd, so that the median is a turn's.
std::int64_t turnsOf(Work work, std::int64_t actors) {
    return isMemory(work)
               ? 1
               : std::clamp<std::int64_t>(1'100'000 / actors, isTick(work) ? 9 : 3, 21) | 1;
}

/// A tick of any size may fit into the caches. Other work on many actors drives itself out of them.
bool gainsFromWarmCaches(Work work, std::size_t actors) {
    return isTick(work) || actors < 500'000;
}

void compare(benchmark::State& state, const Row* row) {
    const auto actors = static_cast<std::size_t>(state.range(0));
    Trials trials;
    for (const auto& [name, make] : contenders) {
        if (std::unique_ptr<Trial> trial = make != nullptr ? make(row->work, actors) : nullptr) {
            trials[name] = std::move(trial);
        }
    }
    Samples turns;
    for ([[maybe_unused]] const auto turn : state) {
        const bool isFirst = turns.empty();
        for (const auto& [name, trial] : trials) {
            if (isFirst || gainsFromWarmCaches(row->work, actors)) {
                trial->turn();
            }
            turns[name].push_back(trial->turn().each());
        }
        if (isFirst) {
            requireAgreement(trials);
            dropTheSlow(trials, turns);
        }
    }
    requireAgreement(trials);
    addRatios(trials, turns);
    for (const auto& [name, values] : turns) {
        state.counters[name] = median(values);
        measured[row][state.range(0)][name].push_back(median(values));
    }
}

}  // namespace

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the library owns what is registered
void registerComparisons() {
    for (const Row& row : rows) {
        if (row.toPeer == 0) {
            continue;
        }
        for (const std::int64_t actors : sizes()) {
            benchmark::RegisterBenchmark((std::string("compare/") + row.name).c_str(), compare,
                                         &row)
                ->Arg(actors)
                ->Iterations(turnsOf(row.work, actors))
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
        lines.push_back({row, bySize});
    }
    printTables(out, lines);
    for (const auto& [name, make] : {std::pair("EnTT", withEntt), {"flecs", withFlecs}}) {
        if (make == nullptr) {
            out << '\n' << name << " is absent: CMake did not find it.\n";
        }
    }
}
