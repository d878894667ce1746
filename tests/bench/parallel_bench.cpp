// What a second worker gains for a component that only computes. A bare second thread on the same
// work shows what the machine has to give.
#include "measuring.hpp"
#include "orbit.hpp"

#include <graft/host/runtime.hpp>

#include <benchmark/benchmark.h>

#include <span>
#include <thread>

namespace {

class Orbiters {
public:
    Orbiters(std::size_t count, unsigned workers)
        : runtime_({.log = [](const graft::host::LogEntry&) {},
                    .workers = workers,
                    .faults = {.guard = false}}) {
        require(static_cast<bool>(runtime_.load(ORBIT_PLUGIN)), "the plugin did not load");
        for (std::size_t i = 0; i < count; ++i) {
            last_ = world_->viewOf("orbit").spawn("bench.Orbiter");
        }
    }

    double secondsOfAFrame() const {
        return secondsOf(
            [&] { require(static_cast<bool>(world_->step(1.0 / 64)), "a frame failed"); });
    }
    std::uint64_t hash() const { return world_->hash(); }
    float lastPhase() const { return last_.get<Orbit>()->phase; }

private:
    graft::host::Runtime runtime_;
    graft::host::World* world_ = &runtime_.createWorld();
    graft::Actor last_;
};

void advanceAll(std::span<Orbit> orbits) {
    for (Orbit& orbit : orbits) {
        orbit.advance();
    }
}

void twoWorkersAgainstOne(benchmark::State& state) {
    const auto count = static_cast<std::size_t>(state.range(0));
    const Orbiters one(count, 1);
    const Orbiters two(count, 2);
    std::vector<Orbit> alone(count);
    std::vector<Orbit> shared(count);
    std::vector<double> frames;
    std::vector<double> gains;
    std::vector<double> bareGains;
    for ([[maybe_unused]] const auto turn : state) {
        frames.push_back(one.secondsOfAFrame());
        gains.push_back(frames.back() / two.secondsOfAFrame());
        const double serial = secondsOf([&] { advanceAll(alone); });
        bareGains.push_back(serial / secondsOf([&] {
                                const std::jthread helper(
                                    [&] { advanceAll(std::span(shared).first(count / 2)); });
                                advanceAll(std::span(shared).subspan(count / 2));
                            }));
    }
    require(one.hash() == two.hash() && two.lastPhase() == alone.back().phase &&
                shared.front().phase == alone.front().phase,
            "the results differ");
    state.counters["one_ms"] = 1e3 * median(frames);
    state.counters["speedup"] = median(gains);
    state.counters["bare_speedup"] = median(bareGains);
}

BENCHMARK(twoWorkersAgainstOne)
    ->ArgsProduct({sizes()})
    ->ArgName("actors")
    ->Iterations(15)
    ->Unit(benchmark::kMillisecond);

}  // namespace
