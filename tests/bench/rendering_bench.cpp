// What it costs to hand a frame to a renderer, beside reading all of the same numbers anew.
#include "measuring.hpp"

#include <graft/host/render_feed.hpp>
#include <graft/host/runtime.hpp>
#include <graft/host/survey.hpp>

#include <benchmark/benchmark.h>

namespace {

/// The second argument is how many of a thousand actors move. They are neighbours.
void publishFrame(benchmark::State& state) {
    namespace host = graft::host;
    const auto actors = static_cast<std::size_t>(state.range(0));
    const std::size_t moving = actors * static_cast<std::size_t>(state.range(1)) / 1000;
    host::Runtime runtime({.log = [](const host::LogEntry&) {}, .probeLimit = 0});
    require(static_cast<bool>(runtime.load(MOTION_PLUGIN)), "the plugin did not load");
    host::World& world = runtime.createWorld();
    for (std::size_t i = 0; i < actors; ++i) {
        const GraftActor actor = *world.spawn({i < moving ? "bench.Drifter" : "bench.Mover"});
        require(i < moving || world.remove(actor, "bench.Velocity"), "an actor still ticks");
    }
    host::RenderSelection selection{.type = "bench.Position"};
    std::vector<host::Survey::Quantity> quantities;
    for (const char* axis : {"x", "y", "z"}) {
        selection.numbers.push_back({"bench.Position", axis});
        quantities.push_back({"bench.Position", axis});
    }
    host::RenderFeed feed({selection});
    host::Survey::Samples samples;
    require(world.step(0.01) && feed.publish(world), "the first frame failed");

    std::vector<double> publishing;
    std::vector<double> comparing;
    std::vector<double> sampling;
    for ([[maybe_unused]] const auto turn : state) {
        require(static_cast<bool>(world.step(0.01)), "a frame failed");
        // Held, as a renderer holds it, and freed outside the times.
        const host::RenderFrame drawn = feed.latest();
        publishing.push_back(secondsOf(
            [&] { require(static_cast<bool>(feed.publish(world)), "nothing was published"); }));
        comparing.push_back(secondsOf([&] {
            require(feed.latest().list(0).changesSince(drawn.list(0)).changed().size() == moving,
                    "other actors have changed than those that move");
        }));
        sampling.push_back(
            secondsOf([&] { host::Survey(world).sample("bench.Position", quantities, samples); }));
        require(samples.actors.size() == actors, "actors are missing");
    }
    state.counters["publish_us"] = 1e6 * median(publishing);
    state.counters["publish_ratio"] = median(publishing) / median(sampling);
    state.counters["changes_ratio"] = median(comparing) / median(sampling);
}

BENCHMARK(publishFrame)
    ->ArgsProduct({sizes(), {0, 10, 1000}})
    ->Iterations(31)
    ->Unit(benchmark::kMicrosecond);

}  // namespace
