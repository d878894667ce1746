#include "system/stop_signal.hpp"

#include <windows.h>

#include <atomic>

namespace graft::sandbox {
namespace {

std::atomic<bool> requested = false;

/// It runs on a thread of its own. What it declines ends the process.
BOOL WINAPI requestStop(DWORD event) {
    if (requested.exchange(true)) {
        return FALSE;
    }
    ::CancelIoEx(::GetStdHandle(STD_INPUT_HANDLE), nullptr);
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

const std::atomic<bool>& stopRequested() {
    return requested;
}

}  // namespace graft::sandbox
