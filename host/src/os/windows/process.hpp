#pragma once

#include "os/windows/system.hpp"

#include <graft/host/process.hpp>

namespace graft::host {

/// A pipe from another process, which can inherit `writeEnd`.
struct ProcessPipe {
    ProcessPipe();
    /// Appends what has come so far.
    void read(std::string& text) const;

    SystemHandle readEnd;
    SystemHandle writeEnd;
};

/// For a process that keeps the caller's priority, has no console, and is killed with its
/// `Process`. It inherits no handle but its output and `handles`.
struct Isolation {
    /// NAME=value. It comes before the inherited variables.
    std::wstring variable;
    std::vector<HANDLE> handles;
};

/// The process is suspended. The handles in `started` last as long as the result.
Result<Process> startSuspended(const ProcessOptions& options, const Isolation* isolation,
                               PROCESS_INFORMATION& started);

}  // namespace graft::host
