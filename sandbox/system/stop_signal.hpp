// Ending in good order on Ctrl-C.
#pragma once

#include <atomic>
#include <string_view>

namespace graft::sandbox {

/// From now on Ctrl-C, SIGTERM and a closed output ask the sandbox to stop, and end its
/// input. A second Ctrl-C or SIGTERM kills the process.
void catchStopSignals();

const std::atomic<bool>& stopRequested();

/// Ends the process with a failure, whatever locks its other threads hold.
[[noreturn]] void endAtOnce(std::string_view message);

}  // namespace graft::sandbox
