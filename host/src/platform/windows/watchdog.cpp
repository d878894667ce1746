#include "platform/windows/watchdog.hpp"

#include "platform/sentry.hpp"
#include "platform/windows/interruption.hpp"

#include <algorithm>
#include <chrono>

namespace graft::host {
namespace {

double processorSecondsOf(const SystemHandle& thread) {
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    ::GetThreadTimes(thread.get(), &unused, &unused, &kernel, &user);
    const auto inSeconds = [](FILETIME time) {
        return static_cast<double>(std::uint64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime) *
               1e-7;
    };
    return inSeconds(kernel) + inSeconds(user);
}

}  // namespace

Watchdog::Ward::Ward(const Guard& guard, GuardedThread& thread) : thread_(&thread) {
    if (guard.watchdogLimit() > 0 && !std::exchange(thread.watched, true)) {
        watchdog_ = &*guard.traps().state().watchdog;
        threadId_ = ::GetCurrentThreadId();
        const std::scoped_lock lock(watchdog_->mutex_);
        next_ = std::exchange(watchdog_->wards_, this);
    }
}

Watchdog::Ward::~Ward() {
    if (watchdog_ != nullptr) {
        thread_->watched = false;
        const std::scoped_lock lock(watchdog_->mutex_);
        Ward** link = &watchdog_->wards_;
        while (*link != this) {
            link = &(*link)->next_;
        }
        *link = next_;
    }
}

// The thread may hold any lock while it is stopped, so nothing here allocates.
double Watchdog::Ward::look() {
    const SystemHandle thread(::OpenThread(
        THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_SET_CONTEXT | THREAD_QUERY_INFORMATION,
        FALSE, threadId_));
    if (!thread || ::SuspendThread(thread.get()) == static_cast<DWORD>(-1)) {
        return 0;
    }
    CONTEXT registers{};
    // NOLINTNEXTLINE(misc-redundant-expression): both have the bit of the architecture
    registers.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER;
    // Only once this has returned has the thread really stopped.
    GuardedCall* const call =
        ::GetThreadContext(thread.get(), &registers) != FALSE ? thread_->innermost : nullptr;
    const double before = std::exchange(seconds_, processorSecondsOf(thread));
    const double next = call != nullptr ? call->charge(seconds_ - before) : 0;
    if (call != nullptr && call->isToBeStoppedAt(registers.Rip)) {
        call->incident->begin(Fault::Kind::timeout);
        noteStackFrom(registers, *call);
        steerOut(registers, *call);
        ::SetThreadContext(thread.get(), &registers);
    }
    ::ResumeThread(thread.get());
    return next;
}

Watchdog::Watchdog(double limit) : thread_([this, limit] { run(limit); }) {}

Watchdog::~Watchdog() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    stopped_.notify_one();
    thread_.join();
}

void Watchdog::run(double limit) {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        double pause = timeBetweenLooks(limit);
        for (Ward* ward = wards_; ward != nullptr; ward = ward->next_) {
            const double wanted = ward->look();
            pause = wanted > 0 ? std::min(pause, wanted) : pause;
        }
        stopped_.wait_for(lock, std::chrono::duration<double>(pause));
    }
}

}  // namespace graft::host
