// A stack often overflows inside a library, such as in malloc with the heap locked. A jump from
// there would hang the process. So the thread gets a little more stack, and is stepped an
// instruction at a time until it is back in a plugin's own code. ARM64 lets no thread step
// itself. There the return into the plugin is diverted, and counts as the only step.
#pragma once

#include "guard/guarded_call.hpp"

#include <csignal>

namespace graft::host {

/// All are for the crash handler. False if the stack cannot be extended.
bool beginStackExtension(GuardedCall& call, const siginfo_t& overflow, void* context);

bool isStepOfStackExtension(int signal, const siginfo_t* info);

/// The signal that the latest extension began with.
siginfo_t& overflowOfStackExtension();

/// After a step: whether to take another. If not, the extension ends.
bool continueStackExtension(void* context);

/// Returns whether there was one.
bool endStackExtension(void* context);

/// For the watchdog's handler: whether it has to leave the thread alone for now.
bool isBusyWithStackExtension(void* context);

/// Unmaps an extension that has ended. For a call that has been cut short.
void releaseStackExtension();

}  // namespace graft::host
