#pragma once

#include "dispatch/part.hpp"
#include "dispatch/tile_tick.hpp"

#include <span>
#include <vector>

namespace graft::host {

class Workers;

/// Runs tick hooks in their order, with one call into a plugin for each tile and component.
class Ticker : Part {
public:
    explicit Ticker(const Part& part) : Part(part) {}

    /// Archetypes tile by tile, in each tile the components in declared order; then attached
    /// components; then script slots. Neighbours that are parallel go to `workers`, for all tiles.
    void sweep(const Sweep& sweep, Workers& workers);

    /// Takes a component or a script out of all ticks, the one in progress included.
    void stop(Cell cell) {
        cell.column().stop(cell.row());
        if (&cell.column() == column_ && tileOf(cell.row()) == tile_) {
            current_.batch().drop(placeOf(cell.row()));
        }
    }

private:
    /// `group` is that of the table's archetype, or the default for any other table.
    void planJobs(const Sweep& sweep, const Table& table, GraftPhase group);
    void tickTable(const Sweep& sweep, const Table& table, GraftPhase group, Workers& workers);
    void tickSlots(const Sweep& sweep);
    void tickTile(const Sweep& sweep, const TickJob& job, std::size_t tile, const RowMask& rows);

    // The table in progress. These keep their capacity from frame to frame.
    std::vector<TickJob> jobs_;
    std::vector<BoundTerm> siblings_;
    bool perActor_ = false;

    // The tile in progress.
    const Column* column_ = nullptr;
    std::size_t tile_ = 0;
    TileTick current_;
};

}  // namespace graft::host
