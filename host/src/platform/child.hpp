// A second process of this very program, for work that may crash or hang.
//
// The child starts as the program does, so it has the same libraries and symbols, and nothing needs
// to be installed beside it. A constructor that runs before all others turns it to its task.
#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace graft::host {

struct ChildResult {
    /// All that it gave to `tellParent`.
    std::string told;
    /// The end of what it wrote to standard output and error.
    std::string printed;
    bool timedOut = false;
    /// Such as "exit status 3" or "signal 9".
    std::string ending;
};

/// Runs a child, and waits for its end. It is killed after `limit`, or once `cancelled` is set.
ChildResult runChild(const std::string& task, std::chrono::duration<double> limit,
                     const std::atomic<bool>& cancelled);

/// In a child: its task. It then leaves no core dump, and dies with its parent.
std::optional<std::string> takeChildTask();

void tellParent(std::string_view text);

}  // namespace graft::host
