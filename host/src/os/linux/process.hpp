#pragma once

#include "os/linux/descriptor.hpp"

#include <graft/host/process.hpp>

namespace graft::host {

/// A pipe from another process. Its ends test false if it could not be made.
struct ProcessPipe {
    ProcessPipe();
    /// Appends what has come so far.
    void read(std::string& text) const;

    Descriptor readEnd;
    Descriptor writeEnd;
};

/// For a process that keeps the caller's priority and ignored signals, and is killed with its
/// `Process`. It gets `files` as its descriptors from 3 on, and no others.
struct Isolation {
    std::vector<std::string> environment;
    std::vector<int> files;
};

/// With no `isolation`, it is `Process::start`.
Result<Process> startProcess(const ProcessOptions& options, const Isolation* isolation);

}  // namespace graft::host
