// How long the compiler takes over a small plugin, and over the same game written for flecs.
#include "measuring.hpp"
#include "support/process.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

namespace {

using namespace graft::test;

/// The flags are those of graft_add_plugin(). flecs itself is left for its host to supply.
double secondsToBuild(const std::string& game, const char* includes, const char* level,
                      const fs::path& library) {
    Words command{GRAFT_CXX_COMPILER,
                  "-std=c++20",
                  level,
                  "-shared",
                  "-fPIC",
                  "-fvisibility=hidden",
                  "-fvisibility-inlines-hidden",
                  "-I",
                  includes,
                  GRAFT_SOURCE_DIR "/tests/bench/compiling/" + game,
                  "-o",
                  library};
#ifndef __clang__
    command.emplace_back("-fvect-cost-model=dynamic");
#endif
    return secondsOf([&] { mustRun(command); });
}

void compileAndLink(benchmark::State& state) {
    const char* const level = state.range(0) == 0 ? "-O0" : "-O2";
    const Scratch folder;
    std::vector<double> graft;
    std::vector<double> flecs;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        graft.push_back(secondsToBuild("graft_game.cpp", GRAFT_SOURCE_DIR "/sdk/include", level,
                                       folder / "game.so"));
#ifdef FLECS_INCLUDES
        flecs.push_back(
            secondsToBuild("flecs_game.cpp", FLECS_INCLUDES, level, folder / "flecs_game.so"));
        ratios.push_back(graft.back() / flecs.back());
#endif
    }
    graft::host::Runtime runtime({.log = [](const graft::host::LogEntry&) {}});
    require(
        runtime.load((folder / "game.so").string()) && runtime.createWorld().spawn({"game.Hero"}),
        "the plugin does not work");
    state.SetLabel(flecs.empty() ? std::string(level) + ", flecs is absent" : level);
    state.counters["graft_s"] = median(graft);
    if (!flecs.empty()) {
        state.counters["flecs_s"] = median(flecs);
        state.counters["ratio"] = median(ratios);
    }
}

BENCHMARK(compileAndLink)->DenseRange(0, 1)->Iterations(5)->Unit(benchmark::kSecond);

}  // namespace
