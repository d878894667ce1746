#pragma once

#include "platform/linux/signals.hpp"

#include <array>

namespace graft::host {

inline constexpr std::array crashSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};

/// Does what must not be left to the first crash. Call it before claiming the signals.
void prepareCrashHandler();

/// Cuts short the guarded call that crashed, and passes on any other signal.
void onCrashSignal(int signal, siginfo_t* info, void* context);

}  // namespace graft::host
