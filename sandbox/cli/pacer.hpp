#pragma once

#include "system/stop_signal.hpp"

#include <algorithm>
#include <chrono>

namespace graft::sandbox {

/// Keeps turns in step with the wall clock. After a stall it goes on, and does not race to catch
/// up.
class Pacer {
public:
    using Clock = std::chrono::steady_clock;

    static constexpr double drawingInterval = 1.0 / 60;

    explicit Pacer(double dt)
        : interval_(
              std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(dt))) {}

    /// `sleepUntil` takes a time.
    template <class Sleep>
    void wait(Sleep sleepUntil) {
        constexpr std::chrono::milliseconds longestSleep(50);
        due_ = std::max(due_ + interval_, Clock::now());
        while (Clock::now() < due_ && !stopRequested()) {
            sleepUntil(std::min(due_, Clock::now() + longestSleep));
        }
    }

private:
    Clock::duration interval_;
    Clock::time_point due_ = Clock::now();
};

}  // namespace graft::sandbox
