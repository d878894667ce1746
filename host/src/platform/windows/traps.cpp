#include "platform/traps.hpp"

#include "platform/windows/crash_handler.hpp"
#include "platform/windows/watchdog.hpp"

#include <csignal>

namespace graft::host {
namespace {

/// The process's handlers, which all Runtimes share.
struct Handlers {
    SRWLOCK lock{};
    unsigned claims = 0;
    void* vectored = nullptr;
    void (*previousAbort)(int) = nullptr;
};

constinit Handlers handlers;

void onAbortSignal(int signal) {
    (void)std::signal(SIGABRT, onAbortSignal);  // The C runtime has taken it back.
    onAbort();
    if (handlers.previousAbort != SIG_DFL && handlers.previousAbort != SIG_IGN) {
        handlers.previousAbort(signal);
    }
}

}  // namespace

Traps::Traps(double watchdogLimit) : state_(std::make_unique<State>()) {
    prepareCrashHandler();
    if (watchdogLimit > 0) {
        state_->watchdog.emplace(watchdogLimit);
    }
    ::AcquireSRWLockExclusive(&handlers.lock);
    if (handlers.claims++ == 0) {
        handlers.vectored = ::AddVectoredExceptionHandler(TRUE, onException);
        handlers.previousAbort = std::signal(SIGABRT, onAbortSignal);
    }
    ::ReleaseSRWLockExclusive(&handlers.lock);
}

Traps::~Traps() {
    ::AcquireSRWLockExclusive(&handlers.lock);
    if (--handlers.claims == 0) {
        ::RemoveVectoredExceptionHandler(handlers.vectored);
        // One that came later stays.
        if (const auto current = std::signal(SIGABRT, handlers.previousAbort);
            current != onAbortSignal) {
            (void)std::signal(SIGABRT, current);
        }
    }
    ::ReleaseSRWLockExclusive(&handlers.lock);
}

bool isDebugged() {
    return ::IsDebuggerPresent() != FALSE;
}

void writeToStandardError(std::string_view text) {
    DWORD written = 0;
    ::WriteFile(::GetStdHandle(STD_ERROR_HANDLE), text.data(), static_cast<DWORD>(text.size()),
                &written, nullptr);
}

}  // namespace graft::host
