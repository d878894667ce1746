#include "system/stop_signal.hpp"

#include <windows.h>

#include <atomic>
#include <cstdlib>
#include <thread>

namespace graft::sandbox {
namespace {

std::atomic<bool> requested = false;

/// Cancels repeatedly, since a read may be just about to begin.
[[noreturn]] void keepCancellingInput() {
    constexpr DWORD milliseconds = 20;
    for (;; ::Sleep(milliseconds)) {
        ::CancelIoEx(::GetStdHandle(STD_INPUT_HANDLE), nullptr);
    }
}

/// Runs on a thread of its own. Returning FALSE ends the process.
BOOL WINAPI requestStop(DWORD event) {
    if (requested.exchange(true)) {
        return FALSE;
    }
    std::thread(keepCancellingInput).detach();
    // For a console that is closed, Windows waits only until this returns, and a few seconds at
    // most.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        ::Sleep(INFINITE);
    }
    return TRUE;
}

}  // namespace

void catchStopSignals() {
    ::SetConsoleCtrlHandler(requestStop, TRUE);
}

void endAtOnce(std::string_view message) {
    DWORD written = 0;
    ::WriteFile(::GetStdHandle(STD_ERROR_HANDLE), message.data(),
                static_cast<DWORD>(message.size()), &written, nullptr);
    ::TerminateProcess(::GetCurrentProcess(), 1);
    std::abort();
}

const std::atomic<bool>& stopRequested() {
    return requested;
}

}  // namespace graft::sandbox
