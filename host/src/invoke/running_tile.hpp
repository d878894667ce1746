#pragma once

#include "invoke/tile_tick.hpp"

namespace graft::host {

/// The tile that the game thread is ticking. Its hook may stop rows that it has yet to reach.
class RunningTile {
public:
    TileTick& begin(const Column& column, std::size_t tile) {
        column_ = &column;
        tile_ = tile;
        return tick_;
    }
    void end() { column_ = nullptr; }

    /// Takes a component or a script out of all ticks, the one in progress included.
    void stop(Cell cell) {
        cell.column().stop(cell.row());
        if (&cell.column() == column_ && tileOf(cell.row()) == tile_) {
            tick_.batch().drop(placeOf(cell.row()));
        }
    }

private:
    const Column* column_ = nullptr;
    std::size_t tile_ = 0;
    TileTick tick_;
};

}  // namespace graft::host
