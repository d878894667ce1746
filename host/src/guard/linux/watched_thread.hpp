// The watchdog visits a thread by sending it a signal.
#pragma once

#include "os/linux/signals.hpp"

namespace graft::host {

/// It is ignored by default, so one that outlasts the handler is harmless.
inline constexpr int watchdogSignal = SIGURG;

/// Passes on any signal that no watchdog has sent.
void onWatchdogSignal(int signal, siginfo_t* info, void* context);

}  // namespace graft::host
