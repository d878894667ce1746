// What the sandbox does about calls that do not return.
#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

/// `faults` with the watchdog that the options ask for. It also ends a call on Ctrl-C.
host::FaultOptions withWatchdog(const GameOptions& options, host::FaultOptions faults = {});

/// From now on, the process is killed if it still runs this many seconds after a stop request. This
/// ends hangs that the watchdog cannot. Zero means never.
void limitTimeToStop(unsigned seconds);

}  // namespace graft::sandbox
