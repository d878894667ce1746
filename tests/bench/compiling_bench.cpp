// How long the compiler takes over a small plugin, and over the same game written for flecs.
#include "measuring.hpp"
#include "support/process.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

#include <algorithm>

namespace {

using namespace graft::test;

/// One game, to build again and again with the flags of graft_add_plugin().
class Build {
public:
    /// `header` is precompiled, unless it is empty.
    Build(const std::string& source, const char* includes, const char* level,
          const std::string& header)
        : command_{GRAFT_CXX_COMPILER,
                   "-std=c++20",
                   level,
                   "-fPIC",
                   "-fvisibility=hidden",
                   "-fvisibility-inlines-hidden",
                   "-I",
                   includes} {
#ifndef __clang__
        command_.emplace_back("-fvect-cost-model=dynamic");
#endif
        writeText(folder_ / "game.cpp", source);
        if (!header.empty()) {
            const std::string first = folder_ / "first.hpp";
            writeText(first, "#include <" + header + ">\n");
            Words precompile = command_;
            precompile.insert(precompile.end(), {first, "-o", first + ".gch"});
            mustRun(precompile);
            command_.insert(command_.end(), {"-include", first});
        }
        command_.insert(command_.end(), {"-shared", folder_ / "game.cpp", "-o", library()});
    }

    void run() {
        seconds_.push_back(secondsOf([&] { mustRun(command_); }));
    }
    std::string library() const {
        return folder_ / "game.so";
    }
    double seconds() const {
        return median(seconds_);
    }

private:
    Scratch folder_;
    Words command_;
    std::vector<double> seconds_;
};

std::string withMemberLists(std::string game) {
    for (const auto& [type, members] : {std::pair("Position", "x, y"),
                                        {"Velocity", "x, y"},
                                        {"Hit", "damage"},
                                        {"Health", "hp"},
                                        {"Regen", "rate"}}) {
        const std::size_t end = game.find(");", game.find(std::string("GRAFT_TYPE(") + type));
        game.insert(end, std::string(", ") + members);
    }
    return game;
}

void compileAndLink(benchmark::State& state) {
    const char* const level = state.range(0) % 2 == 0 ? "-O0" : "-O2";
    const bool precompiles = state.range(0) >= 2;
    const std::string games = GRAFT_SOURCE_DIR "/tests/bench/compiling/";
    const std::string game = readText(games + "graft_game.cpp");
    const char* const header = precompiles ? "graft/graft.hpp" : "";
    Build graft(game, GRAFT_SOURCE_DIR "/sdk/include", level, header);
    Build listed(withMemberLists(game), GRAFT_SOURCE_DIR "/sdk/include", level, header);
    std::vector<Build*> builds{&graft, &listed};
#ifdef FLECS_INCLUDES
    // flecs itself is left for its host to supply.
    Build flecs(readText(games + "flecs_game.cpp"), FLECS_INCLUDES, level,
                precompiles ? "flecs.h" : "");
    builds.push_back(&flecs);
#endif
    for ([[maybe_unused]] const auto turn : state) {
        std::ranges::for_each(builds, &Build::run);
    }
    graft::host::Runtime runtime({.log = [](const graft::host::LogEntry&) {}});
    require(runtime.load(graft.library()) && runtime.createWorld().spawn({"game.Hero"}),
            "the plugin does not work");
    const bool hasFlecs = builds.back() != &listed;
    state.SetLabel(std::string(level) + (precompiles ? ", precompiled" : "") +
                   (hasFlecs ? "" : ", flecs is absent"));
    state.counters["graft_s"] = graft.seconds();
    state.counters["listing_ratio"] = graft.seconds() / listed.seconds();
    if (hasFlecs) {
        state.counters["flecs_s"] = builds.back()->seconds();
        state.counters["ratio"] = graft.seconds() / builds.back()->seconds();
    }
}

BENCHMARK(compileAndLink)->DenseRange(0, 3)->Iterations(5)->Unit(benchmark::kSecond);

}  // namespace
