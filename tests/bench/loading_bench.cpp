// How the processor time and the memory of loading grow with the number of actors. Each load has a
// process of its own, so that none finds a heap that another has prepared.
#include "measuring.hpp"
#include "processor_time.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <fstream>

namespace {

using graft::host::SaveFormat;
using graft::host::World;

enum Source { scene, jsonSave, snapshot };

struct Cost {
    double seconds = 0;
    double kilobytes = 0;
};

double kilobytesOf(const std::string& key) {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != key) {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes;
}

/// Each actor has a name and values of its own.
std::string sceneOf(std::size_t actors) {
    std::string text = R"({"actors": [)";
    for (std::size_t i = 0; i < actors; ++i) {
        const std::string number = std::to_string(1'000'000 + i);
        text.append(R"({"name": "mover )").append(number);
        text.append(R"(", "archetype": "bench.Mover", "components": {"bench.Position": {"x": )");
        text.append(number).append(R"(, "y": 2.5}, "bench.Velocity": {"z": -1}}},)").append("\n");
    }
    return text + "]}";
}

Cost measureLoad(Source source, std::size_t actors) {
    graft::host::Runtime runtime({.log = [](const graft::host::LogEntry&) {}, .probeLimit = 0});
    require(static_cast<bool>(runtime.load(MOTION_PLUGIN)), "the plugin did not load");
    std::string bytes = sceneOf(actors);
    if (source != scene) {
        World& first = runtime.createWorld();
        require(static_cast<bool>(first.loadSceneText(bytes, "scene")), "the scene did not load");
        bytes = *first.saveBytes(source == jsonSave ? SaveFormat::json : SaveFormat::snapshot);
        require(static_cast<bool>(runtime.endWorld(first)), "the World did not end");
    }
    World& world = runtime.createWorld();
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
    const double before = kilobytesOf("VmRSS:");
    const double seconds = processorSecondsOf([&] {
        require(source == scene ? static_cast<bool>(world.loadSceneText(bytes, "scene"))
                                : static_cast<bool>(world.openBytes(bytes, "save")),
                "it did not load");
    });
    const Cost cost{seconds, kilobytesOf("VmHWM:") - before};
    require(world.count() == actors, "actors are missing");
    return cost;
}

Cost measureInChild(Source source, std::size_t actors) {
    std::array<int, 2> ends{};
    require(pipe(ends.data()) == 0, "no pipe could be made");
    Cost cost;
    const pid_t child = fork();
    if (child == 0) {
        cost = measureLoad(source, actors);
        _exit(write(ends[1], &cost, sizeof(cost)) == sizeof(cost) ? 0 : 1);
    }
    close(ends[1]);
    require(read(ends[0], &cost, sizeof(cost)) == sizeof(cost), "the child failed");
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return cost;
}

void loadingTenTimesTheActors(benchmark::State& state) {
    const std::array counts{largestSize() / 100, largestSize() / 10, largestSize()};
    std::array<std::vector<double>, 3> times;
    std::array<std::vector<double>, 3> peaks;
    for ([[maybe_unused]] const auto turn : state) {
        for (std::size_t i = 0; i < counts.size(); ++i) {
            const Cost cost = measureInChild(static_cast<Source>(state.range(0)), counts[i]);
            times[i].push_back(cost.seconds);
            peaks[i].push_back(cost.kilobytes);
        }
    }
    state.SetLabel(
        std::array{"scene", "JSON save", "snapshot"}.at(static_cast<std::size_t>(state.range(0))));
    state.counters["largest_s"] = median(times[2]);
    state.counters["largest_mb"] = median(peaks[2]) / 1024;
    state.counters["time_middle"] = median(times[1]) / median(times[0]);
    state.counters["time_largest"] = median(times[2]) / median(times[1]);
    state.counters["memory_middle"] = median(peaks[1]) / median(peaks[0]);
    state.counters["memory_largest"] = median(peaks[2]) / median(peaks[1]);
}

BENCHMARK(loadingTenTimesTheActors)
    ->DenseRange(scene, snapshot)
    ->Iterations(3)
    ->Unit(benchmark::kSecond);

}  // namespace
