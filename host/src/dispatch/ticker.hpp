#pragma once

#include "dispatch/invoker.hpp"
#include "world/storage.hpp"

#include <graft/abi/batch.h>

#include <array>
#include <deque>
#include <vector>

namespace graft::host {

/// Runs tick hooks, with one call into a plugin for each tile and component.
class Ticker {
public:
    Ticker(const Storage& storage, Invoker& invoker) : storage_(&storage), invoker_(&invoker) {}

    /// Archetypes tile by tile, in each tile the components in declared order; then attached ones.
    void update(const GraftTick& tick);

    /// Takes a component out of all ticks, the one in progress included.
    void stop(Cell cell) {
        cell.column().setRunning(cell.row(), false);
        if (&cell.column() == column_ && tileOf(cell.row()) == tile_) {
            rows_.reset(placeOf(cell.row()));
            interrupt_ = GRAFT_INTERRUPTED;
        }
    }

private:
    void tickTable(const Table& table, bool isPool, const GraftTick& tick);
    void tickTile(const Table& table, bool isPool, const GraftTick& tick);
    GraftColumn siblingColumn(const Table& table, bool isPool, TypeEntry::Sibling sibling);
    GraftColumn gather(const Table& table, TypeEntry::Sibling sibling);

    const Storage* storage_;
    Invoker* invoker_;

    // The batch in progress.
    const Column* column_ = nullptr;
    std::size_t tile_ = 0;
    RowMask rows_;
    GraftInterrupt interrupt_ = GRAFT_UNINTERRUPTED;
    std::vector<GraftColumn> siblings_;
    /// The first `gathered_` of these are in use by it.
    std::deque<std::array<void*, tileRows>> pointers_;
    std::size_t gathered_ = 0;
};

}  // namespace graft::host
