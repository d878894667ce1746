// Ending in good order on Ctrl-C.
#pragma once

#include <atomic>

namespace graft::sandbox {

/// From now on Ctrl-C, SIGTERM and a closed output ask the sandbox to stop, and end a wait for
/// input. If a plugin never returns, the same signal a second time kills the process.
void catchStopSignals();

const std::atomic<bool>& stopRequested();

}  // namespace graft::sandbox
