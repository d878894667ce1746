// What timers cost that wait for inactive actors.
#include "crowd.hpp"

namespace {

/// Inactive actors, each with a timer that has come due.
class Sleepers {
public:
    explicit Sleepers(std::int64_t count) {
        for (std::int64_t i = 0; i < count; ++i) {
            last_ = crowd_.spawn("twins.Still");
            require(last_.fields().sendAfter(0, "core.Look", graft::Datum::json("{}"), 1) &&
                        last_.setActive(false),
                    "a timer was refused");
        }
        crowd_.run(2);
    }

    double secondsToWakeOne() const {
        return secondsOf([&] {
            for (const bool active : {true, false}) {
                require(static_cast<bool>(last_.setActive(active)), "a switch was refused");
                crowd_.run(1);
            }
        });
    }

private:
    Crowd crowd_;
    graft::Actor last_;
};

/// `ratio` is the time of a frame with one `setActive` over its time among a tenth of the timers.
void timersThatWait(benchmark::State& state) {
    const Sleepers many(state.range(0));
    const Sleepers few(state.range(0) / 10);
    std::vector<double> times;
    std::vector<double> ratios;
    for ([[maybe_unused]] const auto turn : state) {
        times.push_back(many.secondsToWakeOne());
        ratios.push_back(times.back() / few.secondsToWakeOne());
    }
    state.counters["frame_ms"] = 1e3 * median(times) / 2;
    state.counters["ratio"] = median(ratios);
}

BENCHMARK(timersThatWait)->Apply(upTo<100'000>);

}  // namespace
