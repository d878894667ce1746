#include "platform/linux/watchdog.hpp"

#include "platform/sentry.hpp"

#include <unistd.h>

#include <cerrno>
#include <ctime>

namespace graft::host {
namespace {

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
        period_ = seconds;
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

}  // namespace

void watchThisThread(const GuardedCall& call) {
    guardedThread.watched = true;
    threadTimer().start(timeBetweenLooks(call.sentry->guard().watchdogLimit()));
}

void onWatchdogSignal(int signal, siginfo_t* info, void* context) {
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &guardedThread) {
        passOn(signal, info, context);
        return;
    }
    GuardedCall* const call = guardedThread.innermost;
    const int interruptedErrno = errno;
    const double next = call != nullptr ? call->charge(threadTimer().period()) : 0;
    const bool stops = call != nullptr && call->isToBeStoppedAt(instructionOf(context));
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
