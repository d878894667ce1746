// What drawing the sandbox's window takes with many actors, against the same with few. It is drawn
// off screen, so the times include the software renderer's.
#include "measuring.hpp"
#include "support/pilot.hpp"

#include <benchmark/benchmark.h>

namespace {

using namespace graft::test;

/// Writes a scene, and gives the sandbox's arguments for it. The shapes are all in view.
Words crowdIn(const Scratch& folder, int actors, bool withShapes) {
    std::string text = R"({"actors": [)";
    for (int i = 0; i < actors; ++i) {
        text += R"({"name": "a)" + std::to_string(i) +
                R"(", "components": {"core.Transform": {"position": {"x": )" +
                std::to_string(i % 401 * 0.05 - 10) + R"(, "y": )" +
                std::to_string(i % 353 * 0.05 - 9) + "}}" +
                (withShapes ? R"(, "core.Shape": {"size": {"x": 0.1, "y": 0.1}}}},)" : "}},");
    }
    text.pop_back();
    writeText(folder / "scene.json", text + "]}");
    install("witness", folder.path());
    return {folder.path(), "--scene", folder / "scene.json", "--screenshot", folder / "a.png"};
}

double drawingSeconds(Pilot& game, int actors) {
    const graft::host::Value window = game.value("window");
    require(numberOf(partOf(window, {"listed"})) == actors, "the list lacks actors");
    return numberOf(partOf(window, {"drawSeconds"}));
}

void drawingTheWindow(benchmark::State& state) {
    constexpr int few = 100;
    constexpr int many = 100'000;
    const bool withShapes = state.range(0) != 0;
    const Scratch smallFolder;
    const Scratch largeFolder;
    Pilot small(crowdIn(smallFolder, few, withShapes));
    Pilot large(crowdIn(largeFolder, many, withShapes));

    std::vector<double> withFew;
    std::vector<double> withMany;
    for ([[maybe_unused]] const auto turn : state) {
        withFew.push_back(drawingSeconds(small, few));
        withMany.push_back(drawingSeconds(large, many));
    }
    state.SetLabel(withShapes ? "each a shape in view" : "in the list alone");
    state.counters["few_ms"] = 1e3 * median(withFew);
    state.counters["many_ms"] = 1e3 * median(withMany);
    state.counters["worst_ms"] = 1e3 * *std::ranges::max_element(withMany);
    state.counters["ratio"] = median(withMany) / median(withFew);
}

BENCHMARK(drawingTheWindow)->DenseRange(0, 1)->Iterations(31)->Unit(benchmark::kMillisecond);

}  // namespace
