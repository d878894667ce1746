// What a fixed step of physics costs. The twin is the same World with a tenth of the bodies, so a
// ratio of 10 is linear, and `twin_ns` is a tenth of a twin's time.
#include "crowd.hpp"

#include <graft/plugins/physics.hpp>

namespace {

using graft::physics::Body;
using graft::physics::Motion;

void compareBodies(benchmark::State& state, const Body& body) {
    Crowd many;
    const graft::Actor last = many.fill(state.range(0), "twins.Solid", body);
    Crowd few;
    few.fill(state.range(0) / 10, "twins.Solid", body);
    compareFrames(state, many, few);
    require((last.get<Body>()->velocity.y < 0) == (body.motion == Motion::dynamic),
            "a body has not moved as it should");
}

void physicsFixedBodies(benchmark::State& state) {
    compareBodies(state, {.colliders = {{}}});
}

void physicsFallingBodies(benchmark::State& state) {
    compareBodies(state, {.motion = Motion::dynamic, .colliders = {{}}});
}

/// Each body overlaps its neighbours on the grid.
void physicsOverlappingTriggers(benchmark::State& state) {
    compareBodies(state, {.motion = Motion::dynamic,
                          .colliders = {{.width = 2.5F, .height = 1, .trigger = true}}});
}

BENCHMARK(physicsFixedBodies)->Apply(upTo<10'000>);
BENCHMARK(physicsFallingBodies)->Apply(upTo<10'000>);
BENCHMARK(physicsOverlappingTriggers)->Apply(upTo<10'000>);

}  // namespace
