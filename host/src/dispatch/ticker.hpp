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
    struct Sibling {
        TypeEntry::Sibling wanted;
        /// Its column in the same table, or null.
        const Column* column;
    };

    /// One column's hook, looked up once for all tiles: a tile of simple work takes only 150 ns.
    struct Job {
        const Column* column;
        Context* owner;
        decltype(GraftTickHook::run) run;
        Site site;
        /// Its part of `siblings_`.
        std::size_t firstSibling;
        std::size_t siblingCount;
    };

    void planJobs(const Table& table);
    void tickTable(const Table& table, const GraftTick& tick);
    void tickTile(const Table& table, const Job& job, GraftBatch& batch);
    /// Finds, row by row, a sibling that is not a whole column. Null if no row can have it.
    void* const* gather(const Table& table, const Sibling& sibling);

    const Storage* storage_;
    Invoker* invoker_;

    // The table in progress. These keep their capacity from frame to frame.
    bool inPools_ = false;
    std::vector<Job> jobs_;
    std::vector<Sibling> siblings_;
    std::vector<GraftColumn> siblingColumns_;

    // The batch in progress.
    const Column* column_ = nullptr;
    std::size_t tile_ = 0;
    RowMask rows_;
    GraftInterrupt interrupt_ = GRAFT_UNINTERRUPTED;
    /// It uses the first `gathered_` of these.
    std::deque<std::array<void*, tileRows>> pointers_;
    std::size_t gathered_ = 0;
};

}  // namespace graft::host
