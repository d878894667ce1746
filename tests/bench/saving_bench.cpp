// From saving a source file to its effect, in the real sandbox at 60 frames a second, with the real
// compiler. Graft's share is all of that time but the build's.
#include "measuring.hpp"
#include "support/arena_copy.hpp"
#include "support/pilot.hpp"

#include <benchmark/benchmark.h>

namespace {

using namespace graft::test;

void savingToItsEffect(benchmark::State& state) {
    const bool isSmallest = state.range(0) == 0;
    const bool isByCMake = state.range(0) == 2;
    const ArenaCopy project = isByCMake ? ArenaCopy() : ArenaCopy(isSmallest ? "-O0" : "-O2 -g");
    const fs::path file = project.source("enemies.cpp");
    // The README's plugin, unoptimised, is about the quickest build that there can be.
    const std::string source =
        isSmallest ? readText(GRAFT_SOURCE_DIR "/sdk/template/game.cpp") : readText(file);
    if (isSmallest) {
        fs::remove(project.source("../plugins/enemies.so"));
        writeText(project.source("waves.lua"), "");
    }
    Words arguments = project.arguments({"--headless"});
    arguments.insert(arguments.begin(), "run");
    const Process game(sandbox(arguments));
    const auto await = [&](std::string_view text, std::size_t from) {
        require(eventually([&] { return game.errors().find(text, from) != std::string::npos; }),
                "the sandbox did not answer");
        return game.errors().find(text, from) + text.size();
    };
    std::size_t seen = await("loaded lua", 0);

    std::vector<double> builds;
    std::vector<double> shares;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        const std::string next = source + "__attribute__((used)) static int edit = " +
                                 std::to_string(builds.size() + 1) + ";\n";
        const double total = secondsOf([&] {
            writeText(file, next);
            await(isSmallest ? "loaded game" : "loaded enemies", seen);
        });
        seen = await("built in ", seen);
        builds.push_back(std::stod(game.errors().substr(seen)));
        shares.push_back(total - builds.back());
        ratios.push_back(shares.back() / builds.back());
    }
    state.SetLabel(isSmallest
                       ? "the smallest plugin"
                       : (isByCMake ? "enemies.cpp, as ./dev run builds it" : "enemies.cpp"));
    state.counters["build_s"] = median(builds);
    state.counters["graft_s"] = median(shares);
    state.counters["ratio"] = median(ratios);
}

BENCHMARK(savingToItsEffect)->DenseRange(0, 2)->Iterations(7)->Unit(benchmark::kSecond);

}  // namespace
