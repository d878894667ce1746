#include "storage/compaction.hpp"

#include <algorithm>

namespace graft::host {
namespace {

constexpr std::uint64_t framesBetweenCompactions = 8;
/// Fewer gaps than this cost a tick too little to matter.
constexpr std::size_t fewestMoves = 128;
/// A pass moves about 1/16 of a large table's running actors, in the time of a simple tick.
constexpr std::size_t partMovedAtOnce = 16;

/// The rows of a tile in which nothing runs.
RowMask gapsIn(const Table& table, std::size_t tile) {
    RowMask gaps = RowMask::below(tileCapacity(tile));
    for (const Column* column : table.columns().declared()) {
        const RowMask running = column->running(tile);
        if (running.count() == tileCapacity(tile)) {
            return {};
        }
        gaps.keep(running, false);
    }
    return gaps;
}

RowMask busyIn(const Table& table, std::size_t tile) {
    RowMask busy = RowMask::below(tileCapacity(tile));
    busy.keep(gapsIn(table, tile), false);
    return busy;
}

/// Calls `visit(gap, busy)` for the lowest gap and the highest busy row, and so on until they meet,
/// at most `limit` times. Gives the number of calls. Idle instances stay, because their pool knows
/// them by their rows.
template <class Visitor>
std::size_t forEachMove(const Table& table, std::size_t limit, Visitor visit) {
    std::size_t moves = 0;
    std::size_t high = table.tileCount();
    RowMask busy;
    for (std::size_t low = 0; low < table.tileCount(); ++low) {
        for (RowMask gaps = gapsIn(table, low); gaps.count() != 0 && moves < limit;) {
            const Row gap = rowAt(low, gaps.first());
            gaps.reset(placeOf(gap));
            while (busy.count() == 0 && high > low) {
                busy = busyIn(table, --high);
            }
            const Row last = busy.count() != 0 ? rowAt(high, busy.extent() - 1) : 0;
            if (last <= gap) {
                return moves;
            }
            if (table.isFree(gap) || table.actorAt(gap) != 0) {
                busy.reset(placeOf(last));
                visit(gap, last);
                ++moves;
            }
        }
        if (moves == limit) {
            break;
        }
    }
    return moves;
}

std::size_t countBusy(const Table& table) {
    std::size_t count = 0;
    for (std::size_t tile = 0; tile < table.tileCount(); ++tile) {
        count += tileCapacity(tile) - gapsIn(table, tile).count();
    }
    return count;
}

/// A quick way to see that the usual table has nothing to move. It must never be true of a table
/// that has: a restored table lacks the empty tiles at its end, and has to be compacted alike.
bool isPacked(const Table& table) {
    const std::vector<Column*>& columns = table.columns().declared();
    if (columns.empty() || table.tileCount() == 0) {
        return true;
    }
    const std::size_t last = table.tileCount() - 1;
    for (std::size_t tile = 0; tile < last; ++tile) {
        if (table.tiles()[tile].live.count() != tileCapacity(tile) ||
            columns.front()->page(tile).ready.count() != tileCapacity(tile)) {
            return false;
        }
    }
    const RowMask front = columns.front()->running(last);
    return front.extent() == front.count() &&
           std::ranges::all_of(columns, [&](const Column* column) {
               return column->running(last).isWithin(front);
           });
}

void compactTable(Table& table, ActorRecords& actors) {
    const auto countMoves = [&](std::size_t limit) {
        return forEachMove(table, limit, [](Row /*gap*/, Row /*busy*/) {});
    };
    if (countMoves(fewestMoves) < fewestMoves) {
        return;
    }
    // Never leave a remainder that is too small for another pass.
    const std::size_t budget = std::max(countBusy(table) / partMovedAtOnce, std::size_t{tileRows});
    const std::size_t wanted = countMoves(budget + fewestMoves);
    forEachMove(table, wanted < budget + fewestMoves ? wanted : budget, [&](Row gap, Row busy) {
        // Memory must not run out between two columns.
        for (const std::unique_ptr<Column>& column : table.columns().all()) {
            column->parkedFields().makeRoomAt(busy);
            column->parkedFields().makeRoomAt(gap);
        }
        table.swapRows(busy, gap);
        for (const Row row : {gap, busy}) {
            if (const GraftActor actor = table.actorAt(row); actor != 0) {
                actors[actor].row = row;
            }
        }
    });
}

}  // namespace

void compact(Storage& storage, std::uint64_t frame) {
    if (frame % framesBetweenCompactions != 0) {
        return;
    }
    for (const ArchetypeIndex archetype : storage.archetypesInUse()) {
        if (Table& table = storage.table(archetype); table.isPlain() && !isPacked(table)) {
            compactTable(table, storage.actors());
        }
    }
}

}  // namespace graft::host
