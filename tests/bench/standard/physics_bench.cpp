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

/// A ray at each of the first thousand bodies. With `written`, all bodies have been handed out for
/// writing since the last flush, so each ray compares them all.
void physicsRays(benchmark::State& state, bool written) {
    constexpr std::int64_t rays = 1000;
    Crowd crowd;
    crowd.fill(state.range(0), "twins.Solid", Body{.colliders = {{}}});
    crowd.run(2);
    if (written) {
        crowd.view().each([](graft::Actor, Body&) {});
    }
    std::vector<double> times;
    for ([[maybe_unused]] const auto turn : state) {
        times.push_back(secondsOf([&] {
            for (std::int64_t i = 0; i < rays; ++i) {
                const graft::Vec3 to = Crowd::placeOf(i % state.range(0));
                const graft::physics::RayHit hit =
                    graft::physics::castRay(crowd.view(), to - graft::Vec3{1, 1.2F, 0}, to);
                require(static_cast<bool>(hit.actor), "a ray has missed");
            }
        }));
    }
    state.counters["ray_ns"] = 1e9 * median(times) / rays;
}

BENCHMARK_CAPTURE(physicsRays, idle, false)->Apply(upTo<100'000>);
BENCHMARK_CAPTURE(physicsRays, written, true)->Apply(upTo<1000>);
BENCHMARK(physicsFixedBodies)->Apply(upTo<10'000>);
BENCHMARK(physicsFallingBodies)->Apply(upTo<10'000>);
BENCHMARK(physicsOverlappingTriggers)->Apply(upTo<10'000>);

}  // namespace
