#pragma once

#include "invoke/running_tile.hpp"
#include "invoke/subsystem.hpp"

#include <vector>

namespace graft::host {

class Workers;

/// Runs tick hooks in their order, with one call into a plugin for each tile and component.
class Ticker : Subsystem {
public:
    Ticker(const Subsystem& base, RunningTile& runningTile)
        : Subsystem(base), runningTile_(&runningTile) {}

    /// Archetypes tile by tile, in each tile the components in declared order; then attached
    /// components; then script slots. Neighbours that are parallel go to `workers`, for all tiles.
    void sweep(const Sweep& sweep, Workers& workers);

private:
    /// `group` is that of the table's archetype, or the default for any other table.
    void planJobs(const Sweep& sweep, const Table& table, GraftPhase group);
    void tickTable(const Sweep& sweep, const Table& table, GraftPhase group, Workers& workers);
    void tickSlots(const Sweep& sweep);
    /// The `enter` that a TileTick takes.
    auto wayInto(const TickJob& job) const;

    RunningTile* runningTile_;

    // The table in progress. These keep their capacity from frame to frame.
    std::vector<TickJob> jobs_;
    std::vector<BoundTerm> siblings_;
    bool perActor_ = false;
};

}  // namespace graft::host
