// Ends calls into plugins that run for too long.
//
// Each thread has a timer on its own processor time, so a busy machine, a stopped process and a
// sleeping plugin do not count. The timer runs out once the thread has left the plugins.
#pragma once

#include "platform/guarded_call.hpp"
#include "platform/linux/signals.hpp"

namespace graft::host {

/// It is ignored by default, so a timer that outlasts the handler is harmless.
inline constexpr int watchdogSignal = SIGURG;

void onWatchdogSignal(int signal, siginfo_t* info, void* context);

/// Starts this thread's timer for its innermost call.
void watchThisThread(const GuardedCall& call);

}  // namespace graft::host
