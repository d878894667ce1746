#include "system/stop_signal.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>

namespace graft::sandbox {
namespace {

using SignalClock = std::chrono::steady_clock;

std::atomic<bool> requested = false;
std::atomic<SignalClock::time_point> firstSignal = SignalClock::time_point::max();
pthread_t readerOfInput;

// The signal may come just before a read begins, or to a thread that is not reading. So the handler
// replaces the input with /dev/null, and then interrupts the reading thread.
void requestStop(int /*signal*/) {
    if (requested.exchange(true)) {
        return;
    }
    const int interruptedErrno = errno;
    if (const int nothing = ::open("/dev/null", O_RDONLY); nothing > STDIN_FILENO) {
        ::dup2(nothing, STDIN_FILENO);
        ::close(nothing);
    }
    if (::pthread_equal(::pthread_self(), readerOfInput) == 0) {
        ::pthread_kill(readerOfInput, SIGPIPE);
    }
    errno = interruptedErrno;
}

// A program such as `timeout` sends one request twice: to the process, and to its group.
void requestStopOrKill(int signal) {
    constexpr std::chrono::milliseconds sameRequest(500);
    const SignalClock::time_point now = SignalClock::now();
    SignalClock::time_point first = SignalClock::time_point::max();
    if (!firstSignal.compare_exchange_strong(first, now) && now - first > sameRequest) {
        (void)std::signal(signal, SIG_DFL);
        (void)std::raise(signal);
    }
    requestStop(signal);
}

}  // namespace

void catchStopSignals() {
    readerOfInput = ::pthread_self();
    struct sigaction action {};
    action.sa_handler = requestStop;
    sigaction(SIGPIPE, &action, nullptr);
    (void)std::signal(SIGXFSZ, SIG_IGN);  // So that a save beyond a quota only fails.
    action.sa_handler = requestStopOrKill;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(signal, nullptr, &inherited);
        if (signal != SIGHUP || inherited.sa_handler != SIG_IGN) {  // As under nohup.
            sigaction(signal, &action, nullptr);
        }
    }
}

void endAtOnce(std::string_view message) {
    ::alarm(1);  // Standard error may be a pipe that is full.
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
    ::_exit(1);
}

const std::atomic<bool>& stopRequested() {
    return requested;
}

}  // namespace graft::sandbox
