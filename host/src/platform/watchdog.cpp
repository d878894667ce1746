#include "platform/watchdog.hpp"

#include "platform/descriptor.hpp"
#include "platform/sentry.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace graft::host {
namespace {

/// How often a call that is overdue is looked at, to find it in its plugin's own code.
constexpr double shortestPeriod = 0.001;
constexpr double looksPerLimit = 8;

class ThreadTimer {
public:
    ThreadTimer() {
        sigevent event{};
        event.sigev_notify = SIGEV_THREAD_ID;
        event.sigev_signo = watchdogSignal;
        event.sigev_value.sival_ptr = &guardedThread;
        event._sigev_un._tid = ::gettid();
        exists_ = ::timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
    }
    ThreadTimer(const ThreadTimer&) = delete;
    ThreadTimer& operator=(const ThreadTimer&) = delete;
    ~ThreadTimer() {
        if (exists_) {
            ::timer_delete(timer_);
        }
    }

    double period() const { return period_; }

    void start(double seconds) {
        period_ = std::clamp(seconds, shortestPeriod, 3600.0);
        const auto whole = static_cast<std::time_t>(period_);
        const auto nanoseconds = static_cast<long>((period_ - static_cast<double>(whole)) * 1e9);
        const itimerspec once{{}, {whole, nanoseconds}};
        if (exists_) {
            ::timer_settime(timer_, 0, &once, nullptr);
        }
    }

private:
    timer_t timer_{};
    bool exists_ = false;
    double period_ = 0;
};

ThreadTimer& threadTimer() {
    thread_local ThreadTimer timer;
    return timer;
}

/// A debugger may come and go, so this is asked each time. It is safe in a signal handler.
bool isDebugged() {
    const Descriptor file(::open("/proc/self/status", O_RDONLY | O_CLOEXEC));
    std::array<char, 1024> buffer{};
    const ssize_t size = std::max<ssize_t>(0, ::read(file.number(), buffer.data(), buffer.size()));
    const std::string_view status(buffer.data(), static_cast<std::size_t>(size));
    return status.find("TracerPid:\t") != std::string_view::npos &&
           status.find("TracerPid:\t0") == std::string_view::npos;
}

/// Charges the time to each call of this thread. Returns when to look again, or zero for never.
double charge(double seconds) {
    double next = 0;
    for (GuardedCall* call = guardedThread.innermost; call != nullptr; call = call->outer) {
        const double limit = call->sentry->guard().watchdogLimit();
        call->spent = call->spent < 0 ? 0 : call->spent + seconds;
        if (limit > 0 && call->spent >= limit && !call->overdue) {
            call->overdue = !isDebugged();
            call->spent = 0;
        }
        const double period = call->overdue ? shortestPeriod : limit / looksPerLimit;
        next = next > 0 ? next : period;
    }
    return next;
}

}  // namespace

void watchThisThread(const GuardedCall& call) {
    guardedThread.watched = true;
    threadTimer().start(call.sentry->guard().watchdogLimit() / looksPerLimit);
}

void onWatchdogSignal(int signal, siginfo_t* info, void* context) {
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &guardedThread) {
        passOn(signal, info, context);
        return;
    }
    GuardedCall* const call = guardedThread.innermost;
    const int interruptedErrno = errno;
    const double next = call != nullptr ? charge(threadTimer().period()) : 0;
    // Anywhere but in a plugin's own code, it may hold a lock that others need, such as the heap's.
    const bool stops = call != nullptr && call->overdue && !call->inHost && !call->unwinding &&
                       call->sentry->guard().sentryAt(instructionOf(context)) != nullptr;
    guardedThread.watched = next > 0 && !stops;
    if (stops) {
        call->incident->begin(Fault::Kind::timeout);
        call->noteStack(true);
        // A call around this one may never make another, which would start the timer again.
        if (call->outer != nullptr) {
            watchThisThread(*call);
        }
        call->cutShort();
    }
    if (next > 0) {
        threadTimer().start(next);
    }
    errno = interruptedErrno;
}

}  // namespace graft::host
