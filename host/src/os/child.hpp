// A second process of this very program, for work that may crash or hang.
//
// The child starts as the program does, so it has the same libraries and symbols, and nothing needs
// to be installed beside it. If the host is in a shared library, the child is made to load that
// too. A static constructor of the host runs the task, and the program's `main` never runs.
#pragma once

#include <graft/host/process.hpp>

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>

namespace graft::host {

struct ChildResult {
    /// Of `messages` and `printed`, at least this many bytes at the end are kept.
    static constexpr std::size_t leastKept = std::size_t{1} << 17U;

    /// What it gave to `sendToParent`.
    std::string messages{};
    /// What it wrote to standard output and error.
    std::string printed{};
    /// It ran out of time or was cancelled, whether or not it had taken its task.
    bool timedOut = false;
    /// Such as "exit status 3" or "signal 9".
    std::string ending{};
    /// Empty if it took its task. Otherwise a clause, such as "cannot start /opt/game: Permission
    /// denied".
    std::string whyNotStarted{};
};

/// Runs a child, and waits for its end. It has `limit` to start, and `limit` again for its task.
/// It is killed after either, or once `cancelled` is set.
ChildResult runChild(const std::string& task, std::chrono::duration<double> limit,
                     const std::atomic<bool>& cancelled);

/// For a static constructor that comes before all others. In a child it calls `serve` with the
/// task, and then ends the process. The child leaves no core dump, and dies with its parent.
///
/// In a DLL it returns first, and `serve` is called once the DLL is initialised.
void serveIfChild(void (*serve)(const std::string& task));

void sendToParent(std::string_view text);

/// An `abandoned` child will never take its task, and may never end by itself.
enum class ChildStage { starting, working, abandoned };

/// The part of `runChild` that both systems share. `check` appends what the child has sent.
ChildResult awaitChild(Process& child,
                       const std::function<ChildStage(std::string& messages)>& check,
                       std::chrono::duration<double> limit, const std::atomic<bool>& cancelled);

}  // namespace graft::host
