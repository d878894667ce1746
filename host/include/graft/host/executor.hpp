#pragma once
#include <graft/hide_macros.h>

#include <cstddef>
#include <memory>

namespace graft::host {

/// Runs the tiles of parallel components. An engine that has a job system supplies its own.
class Executor {
public:
    /// It throws nothing, and waits for no other task.
    using Task = void (*)(void* context, std::size_t index);

    Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    virtual ~Executor() = default;

    /// Calls `task(context, index)` once for each index below `count`, in any order and on any
    /// threads, and returns when all have finished. It is called on the game thread.
    virtual void run(std::size_t count, Task task, void* context) = 0;
};

/// The default: `workers` threads, of which the game thread is one. The others are started when
/// they are first needed. Zero means one for each core, and all such pools of the process share
/// their threads, which end with the last of those pools.
std::unique_ptr<Executor> makeThreadPool(unsigned workers = 0);

}  // namespace graft::host

#include <graft/restore_macros.h>
