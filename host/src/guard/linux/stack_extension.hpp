// A stack often overflows inside a library, such as in malloc with the heap locked. A jump from
// there would hang the process. So the thread gets a little more stack, and is stepped an
// instruction at a time until it is back in a plugin's own code.
#pragma once

#include "guard/guarded_call.hpp"

#include <csignal>

namespace graft::host {

/// All are for the crash handler. False if the stack cannot be extended.
bool beginStackExtension(const GuardedCall& call, const siginfo_t& overflow, void* context);

bool hasStackExtension();
bool isStepOfStackExtension(int signal, const siginfo_t* info);

/// The signal that the latest extension began with.
siginfo_t& overflowOfStackExtension();

/// After a step: whether to take another. If not, the extension ends.
bool continueStackExtension(void* context);

/// Returns whether there was one.
bool endStackExtension(void* context);

/// Unmaps an extension that has ended. For a call that has been cut short.
void releaseStackExtension();

}  // namespace graft::host
