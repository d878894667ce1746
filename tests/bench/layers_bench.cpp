// How the work on layers grows with the World. Every layer has the same number of actors, so ten
// times the layers should cost ten times as much, and streaming one layer should cost the same.
#include "measuring.hpp"
#include "processor_time.hpp"

#include <graft/graft.hpp>
#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

#include <map>

namespace {

constexpr std::size_t actorsInLayer = 250;
constexpr std::size_t mostLayers = 4000;
constexpr std::size_t streamedLayers = 200;

using Seconds = std::map<std::string, double>;

class LayeredGame {
public:
    LayeredGame() {
        require(static_cast<bool>(runtime_.load(STREAMING_PLUGIN)), "the plugin did not load");
        listener_ = *world_->spawn({"bench.Listener"});
    }

    Seconds measure(std::size_t layers) {
        Seconds seconds;
        const auto timeEach = [&](const char* work, std::size_t count, auto onLayer) {
            seconds[work] = processorSecondsOf([&] {
                for (std::size_t i = 0; i < count; ++i) {
                    onLayer("layer " + std::to_string(i));
                }
                step();
            });
        };
        timeEach("spawn", layers, [&](const std::string& layer) { fill(layer); });
        timeEach("hide", layers, [&](const std::string& layer) { present(layer, false); });
        timeEach("present", layers, [&](const std::string& layer) { present(layer, true); });
        require(*world_->get(listener_, "bench.Usher", "heard") == graft::host::Value(layers),
                "onReady did not come for each layer");
        timeEach("stream", streamedLayers, [&](const std::string& layer) {
            fill("streamed " + layer);
            step();
            unload("streamed " + layer);
        });
        timeEach("unload", layers, [&](const std::string& layer) { unload(layer); });
        require(world_->count() == 1, "actors are left");
        return seconds;
    }

private:
    void fill(const std::string& layer) {
        for (std::size_t i = 0; i < actorsInLayer; ++i) {
            require(
                static_cast<bool>(world_->spawn({.archetype = "bench.Scenery", .layer = layer})),
                "an actor did not spawn");
        }
    }
    void present(const std::string& layer, bool presented) {
        require(static_cast<bool>(world_->setPresented(layer, presented)),
                "a layer did not switch");
    }
    void unload(const std::string& layer) { world_->view().unloadLayer(layer); }
    void step() { require(static_cast<bool>(world_->step(0.01)), "a frame failed"); }

    graft::host::Runtime runtime_{{.log = [](const graft::host::LogEntry&) {}, .probeLimit = 0}};
    graft::host::World* world_ = &runtime_.createWorld();
    GraftActor listener_ = 0;
};

void tenTimesTheLayers(benchmark::State& state) {
    const std::size_t fewer =
        std::clamp<std::size_t>(largestSize() / actorsInLayer, 10, mostLayers) / 10;
    std::map<std::string, std::vector<double>> ratios;
    std::map<std::string, std::vector<double>> times;
    for ([[maybe_unused]] const auto turn : state) {
        const Seconds small = LayeredGame().measure(fewer);
        for (const auto& [work, seconds] : LayeredGame().measure(10 * fewer)) {
            ratios[work].push_back(seconds / std::max(small.at(work), 1e-6));
            times[work].push_back(seconds);
        }
    }
    for (const auto& [work, each] : ratios) {
        state.counters[work + "_ratio"] = median(each);
        state.counters[work + "_ms"] = 1e3 * median(times[work]);
    }
}

BENCHMARK(tenTimesTheLayers)->Iterations(5)->Unit(benchmark::kMillisecond);

}  // namespace
