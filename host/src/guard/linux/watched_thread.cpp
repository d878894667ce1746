#include "guard/linux/watched_thread.hpp"

#include "guard/linux/stack_extension.hpp"
#include "guard/linux/time_left.hpp"
#include "guard/thread_watch.hpp"
#include "os/linux/descriptor.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>

namespace graft::host {

struct WatchedThread::State {
    pid_t id = ::gettid();
    clockid_t processorClock = 0;
    /// The system call that the thread was waiting in just before the latest signal, or -1; and
    /// where it was made.
    std::atomic<long> waitingIn = -1;
    std::atomic<std::uintptr_t> stackPointer = 0;
    std::atomic<std::uintptr_t> instruction = 0;
    /// Its processor time, and when that was first seen. A wait that it is in began before then.
    double processorSeconds = -1;
    std::atomic<TimeLeft::Clock::time_point> stillSince{};
    TimeLeft timeLeft;
};

namespace {

/// Its address marks the watchdog's signals.
char visitMark = 0;

/// The file has the call's number, six arguments, the stack pointer and the next instruction; or
/// else "running", or -1 and two numbers.
void noteSystemCall(WatchedThread::State& thread) {
    std::array<char, 256> text{};
    (void)std::snprintf(text.data(), text.size(), "/proc/self/task/%d/syscall", thread.id);
    const Descriptor file(::open(text.data(), O_RDONLY | O_CLOEXEC));
    text = {};
    const bool isKnown = ::read(file.number(), text.data(), text.size() - 1) > 0;
    std::array<std::uintptr_t, 9> numbers{};
    char* rest = text.data();
    for (std::uintptr_t& number : numbers) {
        number = std::strtoull(rest, &rest, 0);
    }
    thread.stackPointer = numbers[7];
    thread.instruction = numbers[8];
    thread.waitingIn = isKnown && numbers[8] != 0 ? static_cast<long>(numbers[0]) : -1;
}

/// SA_RESTART does not cover sleeps and polls, which a warning would otherwise end early.
void resumeWait(WatchedThread::State& thread, void* context) {
    const long number = thread.waitingIn;
    if (number >= 0 && number != SYS_close && thread.instruction == instructionOf(context) &&
        thread.stackPointer == stackPointerOf(context) && repeatInterruptedCall(context, number)) {
        thread.timeLeft.shorten(context, number, thread.stillSince);
    }
}

}  // namespace

WatchedThread::WatchedThread() : state_(std::make_unique<State>()) {
    ::pthread_getcpuclockid(::pthread_self(), &state_->processorClock);
    // An engine's workers often block all signals.
    sigset_t signals{};
    sigemptyset(&signals);
    sigaddset(&signals, watchdogSignal);
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

WatchedThread::~WatchedThread() = default;

bool WatchedThread::isCurrent() const {
    return state_->id == ::gettid();
}

bool WatchedThread::hasEnded() const {
    return ::tgkill(::getpid(), state_->id, 0) != 0 && errno == ESRCH;
}

double WatchedThread::processorSeconds() const {
    timespec time{};
    ::clock_gettime(state_->processorClock, &time);
    const double seconds =
        static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
    if (std::exchange(state_->processorSeconds, seconds) != seconds) {
        state_->stillSince = TimeLeft::Clock::now();
    }
    return seconds;
}

void WatchedThread::visit(ThreadWatch& /*watch*/) const {
    noteSystemCall(*state_);
    processorSeconds();  // It may have begun another wait since the watchdog looked.
    siginfo_t info{};
    info.si_signo = watchdogSignal;
    info.si_code = SI_QUEUE;
    info.si_pid = ::getpid();
    info.si_value.sival_ptr = &visitMark;
    ::syscall(SYS_rt_tgsigqueueinfo, ::getpid(), state_->id, watchdogSignal, &info);
}

void onWatchdogSignal(int signal, siginfo_t* info, void* context) {
    if (info->si_code != SI_QUEUE || info->si_value.sival_ptr != &visitMark) {
        passOn(signal, info, context);
        return;
    }
    GuardedCall* const call = guardedThread.innermost;
    ThreadWatch* const watch = guardedThread.watch;
    if (call == nullptr || watch == nullptr || call->unwinding || hasStackExtension() ||
        call->visited.exchange(true)) {
        return;
    }
    const int interruptedErrno = errno;
    if (watch->visit(*call, context)) {
        call->cutShort();
    }
    resumeWait(watch->thread().state(), context);
    errno = interruptedErrno;
    call->visited = false;
}

}  // namespace graft::host
