// For those who find a guarded call interrupted, and have its registers.
#pragma once

#include "platform/guarded_call.hpp"
#include "platform/windows/system.hpp"

namespace graft::host {

/// Notes the stack from there out to the call.
void noteStackFrom(CONTEXT registers, GuardedCall& call);

/// Changes the registers so that the thread cuts the call short as it goes on.
void steerOut(CONTEXT& registers, const GuardedCall& call);

}  // namespace graft::host
