#pragma once

#include "invoke/tile_tick.hpp"

namespace graft::host {

/// The tile that the game thread is ticking. Its hook may stop rows that it has yet to reach.
class RunningTile {
public:
    TileTick& tick() { return tick_; }
    void begin(const Column& column, std::size_t tile) {
        column_ = &column;
        tiles_ = &column.tiles();
        tile_ = tile;
    }
    void end() {
        column_ = nullptr;
        tiles_ = nullptr;
    }

    bool isRunning() const { return column_ != nullptr; }
    /// Whether the row lies in it.
    bool holds(const Table& table, Row row) const {
        return &table.tiles() == tiles_ && tileOf(row) == tile_;
    }

    /// Takes a component or a script out of the tick in progress.
    void drop(Cell cell) {
        if (&cell.column() == column_ && tileOf(cell.row()) == tile_) {
            tick_.batch().drop(placeOf(cell.row()));
        }
    }

private:
    const Column* column_ = nullptr;
    const Tiles* tiles_ = nullptr;
    std::size_t tile_ = 0;
    TileTick tick_;
};

}  // namespace graft::host
