// What an animator costs. Its twin is a C++ component that makes the same notified write.
#include "crowd.hpp"

#include <graft/plugins/animation.hpp>

namespace {

using graft::animation::Animator;

Animator looping() {
    return {.clip = "slide.json", .repeat = graft::animation::Repeat::loop};
}

Animator finishingAtOnce() {
    return {.clip = "slide.json", .speed = 1000};
}

/// All actors but the last get `most`.
void compareAnimators(benchmark::State& state, const Animator& most, const Animator& ofLast) {
    Crowd crowd;
    crowd.setAsset("slide.json", R"({"tracks": [
        {"component": "core.Transform", "field": "position.x", "keys": [[0, 0], [2, 4]]}]})");
    crowd.fill(state.range(0) - 1, "twins.Animated", most);
    const graft::Actor last = crowd.spawn("twins.Animated", ofLast);
    Crowd twin;
    const graft::Actor lastTwin = twin.fill(state.range(0), "twins.Sliding");
    compareFrames(state, crowd, twin);
    const bool finishes = ofLast.repeat == graft::animation::Repeat::once;
    const float expected = finishes ? 4 : lastTwin.get<graft::core::Transform>()->position.x;
    require(std::abs(last.get<graft::core::Transform>()->position.x - expected) < 1e-3F,
            "the clip has not played");
}

void animationPlaying(benchmark::State& state) {
    compareAnimators(state, looping(), looping());
}

void animationFinished(benchmark::State& state) {
    compareAnimators(state, finishingAtOnce(), finishingAtOnce());
}

void animationFinishedBesideOnePlaying(benchmark::State& state) {
    compareAnimators(state, finishingAtOnce(), looping());
}

BENCHMARK(animationPlaying)->Apply(upTo<100'000>);
BENCHMARK(animationFinished)->Apply(upTo<100'000>);
BENCHMARK(animationFinishedBesideOnePlaying)->Apply(upTo<100'000>);

}  // namespace
