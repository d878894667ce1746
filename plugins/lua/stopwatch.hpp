#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <utility>

namespace graft::lua {

/// Measures the processor time of scripts, so that a debugger or a busy machine does not count.
/// Reading that time is a system call, so the wall clock says when it is worth it.
class Stopwatch {
public:
    /// The time since the last lap was not spent in scripts.
    void resume() { last_ = Wall::now(); }

    /// The seconds not yet reported. Returns zero until some milliseconds have accumulated.
    double lap() {
        constexpr std::chrono::milliseconds shortestLap(10);
        const Wall::time_point now = Wall::now();
        pending_ += now - std::exchange(last_, now);
        if (pending_ < shortestLap) {
            return 0;
        }
        const std::clock_t before = std::exchange(processor_, std::clock());
        return std::min(std::chrono::duration<double>(std::exchange(pending_, {})).count(),
                        static_cast<double>(processor_ - before) / CLOCKS_PER_SEC);
    }

private:
    using Wall = std::chrono::steady_clock;

    Wall::time_point last_;
    Wall::duration pending_{};
    std::clock_t processor_ = std::clock();
};

}  // namespace graft::lua
