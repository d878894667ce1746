#pragma once

#include "base/address_range.hpp"
#include "os/linux/signals.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <algorithm>
#include <chrono>
#include <ctime>

namespace graft::host {

/// Gives a system call that is made again only what is left of its time-out. Calls such as `select`
/// need no help, since the system counts down for them. There is one for each thread.
class TimeLeft {
public:
    using Clock = std::chrono::steady_clock;

    /// For a handler that repeats the call `number`, which has waited at least since `began`.
    void shorten(void* context, long number, Clock::time_point began) {
        const auto argument = [&](std::size_t index) { return argumentOf(context, index); };
        switch (number) {
#ifdef SYS_poll
            case SYS_poll:
                return shortenMilliseconds(context, 2, began);
            case SYS_epoll_wait:
#endif
            case SYS_epoll_pwait:
                return shortenMilliseconds(context, 3, began);
            case SYS_rt_sigtimedwait:
                return shortenTimespec(context, 2, began);
            // A sleep may have had the system write the rest over its request.
            case SYS_nanosleep:
                return argument(0) != argument(1) ? shortenTimespec(context, 0, began) : void();
            case SYS_clock_nanosleep:
                return (argument(1) & TIMER_ABSTIME) == 0 && argument(2) != argument(3)
                           ? shortenTimespec(context, 2, began)
                           : void();
            case SYS_futex:
                return (static_cast<int>(argument(1)) & FUTEX_CMD_MASK) == FUTEX_WAIT
                           ? shortenTimespec(context, 3, began)
                           : void();
            default:
                return;
        }
    }

private:
    Clock::duration left() const {
        return std::max(end_ - Clock::now(), Clock::duration::zero());
    }

    void shortenMilliseconds(void* context, std::size_t index, Clock::time_point began) {
        const std::chrono::milliseconds asked(static_cast<int>(argumentOf(context, index)));
        if (asked.count() <= 0) {
            return;
        }
        const bool isRepeated = asked == milliseconds_;
        end_ = isRepeated ? end_ : began + asked;
        const auto rest = std::chrono::ceil<std::chrono::milliseconds>(left());
        // The program's own number must not be mistaken for a shortened time-out in its next wait.
        milliseconds_ = isRepeated || rest != asked ? rest : std::chrono::milliseconds();
        setArgument(context, index, static_cast<std::uintptr_t>(rest.count()));
    }

    void shortenTimespec(void* context, std::size_t index, Clock::time_point began) {
        const auto* const asked = pointerTo<const timespec>(argumentOf(context, index));
        constexpr std::time_t practicallyEndless = 1'000'000'000;
        if (asked == nullptr || asked->tv_sec > practicallyEndless) {
            return;
        }
        if (asked != &timespec_) {
            end_ = began + std::chrono::seconds(asked->tv_sec) +
                   std::chrono::nanoseconds(asked->tv_nsec);
        }
        const std::chrono::nanoseconds rest = left();
        timespec_ = {rest.count() / std::nano::den, rest.count() % std::nano::den};
        milliseconds_ = {};
        setArgument(context, index, reinterpret_cast<std::uintptr_t>(&timespec_));
    }

    /// When the latest wait is to end, and the time-out that it was last given. A call with that
    /// time-out is the same wait, interrupted again.
    Clock::time_point end_;
    std::chrono::milliseconds milliseconds_{};
    timespec timespec_{};
};

}  // namespace graft::host
