#pragma once

#include "invoke/subsystem.hpp"
#include "invoke/tile_tick.hpp"
#include "lifecycle/edits.hpp"
#include "tick/command_buffer.hpp"

#include <atomic>
#include <memory>
#include <span>
#include <vector>

namespace graft::host {

/// Runs the tiles of parallel components on the executor, and then applies their commands.
///
/// A task is a range of tiles, with a command buffer of its own. No task sees what another does,
/// and the buffers are applied in the order of their tiles. So the number of workers changes no
/// result.
class Workers : Subsystem {
public:
    Workers(const Subsystem& base, Edits& edits) : Subsystem(base), edits_(&edits) {}

    /// The jobs are of one table. With `perActor`, the game thread runs all tasks itself.
    void run(const Sweep& sweep, std::span<const TickJob> jobs, bool perActor);

private:
    struct TaskState {
        explicit TaskState(Invoker& invoker) : commands(invoker) {}

        TileTick tick;
        CommandBuffer commands;
    };

    struct ParallelRun {
        Workers* workers;
        const Sweep* sweep;
        std::span<const TickJob> jobs;
        std::size_t tiles;
        std::size_t tasks;
        bool perActor;
        /// A call has hung. Waiting for the watchdog in each other tile would take too long.
        std::atomic<bool> timedOut = false;
    };

    void runTask(ParallelRun& round, std::size_t task) noexcept;
    GraftStatus runTile(ParallelRun& round, TaskState& state, const TickJob& job, const Site& site,
                        const GraftBatch& batch);
    void applyCommands(std::size_t tasks);

    Edits* edits_;
    std::vector<std::unique_ptr<TaskState>> taskStates_;
};

}  // namespace graft::host
