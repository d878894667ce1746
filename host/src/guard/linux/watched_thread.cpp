#include "guard/linux/watched_thread.hpp"

#include "guard/linux/crash_handler.hpp"
#include "guard/linux/stack_extension.hpp"
#include "guard/linux/time_left.hpp"
#include "guard/thread_watch.hpp"
#include "os/linux/descriptor.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

namespace graft::host {

struct WatchedThread::State {
    /// A system call. A handler gets all of this from the registers, except for what the result has
    /// replaced: the number, or on ARM64 the first argument.
    struct Wait {
        std::atomic<long> number = -1;
        std::array<std::atomic<std::uintptr_t>, 4> arguments{};
        std::atomic<std::uintptr_t> stackPointer = 0;
        std::atomic<std::uintptr_t> instruction = 0;
        /// On ARM64: how often the thread has gone to sleep, up to and with this wait.
        std::atomic<long> sleeps = 0;
    };

    pid_t id = ::gettid();
    clockid_t processorClock = 0;
    /// The latest that the thread was seen in. A thread that a signal has woken counts as running
    /// until it gets a processor and waits again, so the record is kept while it runs.
    Wait wait;
    /// Its processor time, and when that was first seen. A wait that it is in began before then.
    double processorSeconds = -1;
    std::atomic<TimeLeft::Clock::time_point> stillSince{};
    TimeLeft timeLeft;
    /// How many of the latest visits were put off.
    unsigned putOff = 0;
};

namespace {

/// Its address marks the watchdog's signals.
char visitMark = 0;

template <std::size_t size>
std::array<char, size> readAboutThread(pid_t thread, const char* name) {
    std::array<char, size> text{};
    (void)std::snprintf(text.data(), text.size(), "/proc/self/task/%d/%s", thread, name);
    const Descriptor file(::open(text.data(), O_RDONLY | O_CLOEXEC));
    text = {};
    return ::read(file.number(), text.data(), text.size() - 1) > 0 ? text : decltype(text){};
}

/// Where the first argument cannot be compared, a count of sleeps tells a wait from a later one at
/// the same place. Elsewhere both counts are zero.
long sleepsOf(pid_t thread) {
    if (!resultReplacesArgument) {
        return 0;
    }
    constexpr std::string_view label = "\nvoluntary_ctxt_switches:";
    const auto status = readAboutThread<4096>(thread, "status");
    const char* const line = std::strstr(status.data(), label.data());
    return line != nullptr ? std::strtol(line + label.size(), nullptr, 10) : 0;
}

long ownSleeps() {
    rusage usage{};
    return resultReplacesArgument && ::getrusage(RUSAGE_THREAD, &usage) == 0 ? usage.ru_nvcsw : 0;
}

/// The file has the call's number, six arguments, the stack pointer and the next instruction; or
/// else "running", or -1 and two numbers.
void noteSystemCall(pid_t thread, WatchedThread::State::Wait& wait) {
    const long sleeps = sleepsOf(thread);
    auto text = readAboutThread<256>(thread, "syscall");
    std::array<std::uintptr_t, 9> numbers{};
    char* rest = text.data();
    for (std::uintptr_t& number : numbers) {
        number = std::strtoull(rest, &rest, 0);
    }
    if (numbers[8] != 0) {
        wait.number = static_cast<long>(numbers[0]);
        std::copy_n(numbers.begin() + 1, wait.arguments.size(), wait.arguments.begin());
        wait.stackPointer = numbers[7];
        wait.instruction = numbers[8];
        wait.sleeps = sleeps;
    }
}

bool isInWait(const WatchedThread::State::Wait& wait, const void* context) {
    bool matches = wait.instruction == instructionOf(context) &&
                   wait.stackPointer == stackPointerOf(context) && ownSleeps() <= wait.sleeps;
    for (std::size_t i = resultReplacesArgument ? 1 : 0; i < wait.arguments.size(); ++i) {
        matches = matches && wait.arguments[i] == argumentOf(context, i);
    }
    return matches;
}

/// SA_RESTART does not cover sleeps and polls, which a warning would otherwise end early.
void resumeWait(WatchedThread::State& thread, void* context) {
    const long number = thread.wait.number;
    if (number < 0 || number == SYS_close ||
        !repeatInterruptedCall(context, number, thread.wait.arguments[0])) {
        return;
    }
    thread.wait.sleeps = ownSleeps() + 1;
    thread.timeLeft.shorten(context, number, thread.stillSince);
    for (std::size_t i = 0; i < thread.wait.arguments.size(); ++i) {
        thread.wait.arguments[i] = argumentOf(context, i);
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

void WatchedThread::visit(ThreadWatch& watch) const {
    noteSystemCall(state_->id, state_->wait);
    processorSeconds();  // It may have begun another wait since the watchdog looked.
    if (watch.entriesAndExits() % 2 == 0) {
        return;  // Its call has ended, and no wait is resumed outside one.
    }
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
    if (call == nullptr || watch == nullptr || call->unwinding ||
        isBusyWithStackExtension(context) || call->visited.exchange(true)) {
        return;
    }
    const int interruptedErrno = errno;
    WatchedThread::State& thread = watch->thread().state();
    const bool wasWaiting = isInWait(thread.wait, context);  // The visit may sleep for a page.
    constexpr unsigned mostPutOff = 32;
    const bool isPutOff = !wasWaiting && thread.putOff < mostPutOff && mayBeLockingLoader(context);
    thread.putOff = isPutOff ? thread.putOff + 1 : 0;
    if (!isPutOff && watch->visit(*call, context)) {
        call->cutShort();
    }
    if (wasWaiting) {
        resumeWait(thread, context);
    }
    errno = interruptedErrno;
    call->visited = false;
}

}  // namespace graft::host
