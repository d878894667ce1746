// A stack often overflows inside a library, such as in malloc with the heap locked. A jump from
// there would hang the process. So the thread is lent a little more stack, and is stepped an
// instruction at a time until it is back in a plugin's own code.
#pragma once

#include "platform/guarded_call.hpp"

#include <csignal>

namespace graft::host {

/// All are for the crash handler. False if no stack can be lent.
bool beginStackLoan(const GuardedCall& call, void* context);

bool isStepOfStackLoan(int signal, const siginfo_t* info);

/// After a step: whether it should take more. If not, the loan is over.
bool continueStackLoan(void* context);

/// Returns whether there was one.
bool endStackLoan(void* context);

}  // namespace graft::host
