// What the system's loader needs to start this program again with the host in it.
#pragma once

#include "os/linux/descriptor.hpp"

#include <graft/host/result.hpp>

#include <string>
#include <vector>

namespace graft::host {

struct ChildLaunch {
    /// The child gets `files` under this number and the next ones.
    static constexpr int firstFile = 5;

    /// The program's file, if the loader was run by name, and so is /proc/self/exe. Else empty.
    std::string program;
    /// For LD_PRELOAD. Empty if the host is in the program; else the host's library is the first.
    std::vector<std::string> preloads;
    /// For LD_LIBRARY_PATH.
    std::vector<std::string> folders;
    /// Some `preloads` and `folders` name these files through /proc/self/fd.
    std::vector<Descriptor> files;
};

/// It fails where the child would run the program's `main`.
Result<ChildLaunch> planChildLaunch();

}  // namespace graft::host
