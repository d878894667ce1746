#pragma once

#include "storage/row.hpp"
#include "storage/write_versions.hpp"
#include "types/instance.hpp"

#include <atomic>
#include <vector>

namespace graft::host {

/// What the columns of a table share, tile by tile: whose each row is, and whether it is live.
class Tiles {
public:
    struct alignas(64) Tile {
        /// Zero where the row is free, or its values belong to no actor.
        std::pmr::vector<GraftActor> actors;
        /// The write version at which one of its actors last came, went, was switched, or gained or
        /// lost a component.
        std::uint64_t changed = 0;
        /// The rows whose actors are live and have started.
        RowMask live{};
    };

    Tiles(Memory& memory, const WriteVersions& versions) : tiles_(&memory), versions_(&versions) {}

    std::size_t size() const { return tiles_.size(); }
    const Tile& operator[](std::size_t tile) const { return tiles_[tile]; }
    const std::uint64_t& version() const { return versions_->now(); }

    void add() {
        tiles_.push_back(
            {std::pmr::vector<GraftActor>(tileCapacity(size()), tiles_.get_allocator())});
    }
    void removeLast() { tiles_.pop_back(); }

    [[gnu::always_inline]] void noteChanged(Row row) { tiles_[tileOf(row)].changed = version(); }

    [[gnu::always_inline]] void setActor(Row row, GraftActor actor) {
        Tile& tile = tiles_[tileOf(row)];
        tile.changed = version();
        tile.actors[placeOf(row)] = actor;
    }

    [[gnu::always_inline]] void vacate(Row row) {
        tiles_[tileOf(row)].live.reset(placeOf(row));
        setActor(row, 0);
    }

    [[gnu::always_inline]] bool isLive(Row row) const {
        return tiles_[tileOf(row)].live.test(placeOf(row));
    }
    [[gnu::always_inline]] void setLive(Row row, bool live) {
        Tile& tile = tiles_[tileOf(row)];
        tile.changed = version();
        live ? tile.live.set(placeOf(row)) : tile.live.reset(placeOf(row));
    }

    /// `setLive` for a row that has just been given its actor.
    [[gnu::always_inline]] void addLive(Row row) { tiles_[tileOf(row)].live.add(placeOf(row)); }

    /// `setLive` for adjacent rows of one tile that were not live.
    void addLive(Row first, std::uint32_t count) {
        noteChanged(first);
        tiles_[tileOf(first)].live.addRun(placeOf(first), count);
    }

    void swapRows(Row first, Row second) {
        Tile& one = tiles_[tileOf(first)];
        Tile& other = tiles_[tileOf(second)];
        one.changed = other.changed = version();
        std::swap(one.actors[placeOf(first)], other.actors[placeOf(second)]);
        RowMask::swap(one.live, placeOf(first), other.live, placeOf(second));
    }

    /// Whether some column has had a Pacing. Workers may make the first.
    bool arePaced() const { return paced_.load(std::memory_order_relaxed); }
    void notePacing() { paced_.store(true, std::memory_order_relaxed); }

private:
    std::pmr::vector<Tile> tiles_;
    const WriteVersions* versions_;
    std::atomic<bool> paced_ = false;
};

}  // namespace graft::host
