#pragma once

#include "dispatch/command_buffer.hpp"
#include "dispatch/edits.hpp"
#include "dispatch/part.hpp"
#include "dispatch/tile_tick.hpp"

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
class Workers : Part {
public:
    Workers(const Part& part, Edits& edits) : Part(part), edits_(&edits) {}

    /// The jobs are of one table. With `perActor`, the game thread runs all tasks itself.
    void run(const Sweep& sweep, std::span<const TickJob> jobs, bool perActor);

private:
    struct Lane {
        explicit Lane(Invoker& invoker) : commands(invoker) {}

        TileTick tick;
        CommandBuffer commands;
    };

    struct Round {
        Workers* workers;
        const Sweep* sweep;
        std::span<const TickJob> jobs;
        std::size_t tiles;
        std::size_t tasks;
        bool perActor;
        /// A call has hung. Waiting for the watchdog in each of the other tiles would take too
        /// long.
        std::atomic<bool> givenUp = false;
    };

    void runTask(Round& round, std::size_t task) noexcept;
    GraftStatus runTile(Round& round, Lane& lane, const TickJob& job, const Site& site,
                        const GraftBatch& batch);
    void applyCommands(std::size_t tasks);

    Edits* edits_;
    std::vector<std::unique_ptr<Lane>> lanes_;
};

}  // namespace graft::host
