#include "storage/roster.hpp"

#include <algorithm>
#include <utility>

namespace graft::host {

void ActorRoster::update(const Storage& storage, TypeIndex type) {
    if (std::exchange(isReported_, false)) {
        added_.clear();
        removed_.clear();
    }
    const std::uint64_t since = type == type_ ? storage.versions().since(moment_) : 0;
    if (since == 0) {
        for (auto& [column, rows] : seen_) {
            for (GraftActor& seen : rows) {
                replace(seen, 0);
            }
        }
        seen_.clear();
    }
    const auto compareIn = [&](const Table& table) {
        if (const Column* column = table.columns().find(type)) {
            compare(storage.actors(), *column, since);
        }
    };
    for (const ArchetypeIndex archetype : storage.archetypesInUse()) {
        compareIn(storage.table(archetype));
    }
    if (const SparsePool* pool = storage.sparsePool(type)) {
        compareIn(pool->table());
    }
    dropMoved();
    type_ = type;
    moment_ = storage.versions().now();
    isReported_ = true;
}

void ActorRoster::compare(const ActorRecords& actors, const Column& column, std::uint64_t since) {
    const Tiles& tiles = column.tiles();
    for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
        if (tiles[tile].changed < since) {
            continue;
        }
        Rows& rows = seen_[&column];
        rows.resize(std::max<std::size_t>(rows.size(), rowAt(tile, tileCapacity(tile))));
        for (std::uint32_t place = 0; place < tileCapacity(tile); ++place) {
            const GraftActor actor = tiles[tile].actors[place];
            const bool has = column.page(tile).present.test(place) && actors.isAlive(actor);
            replace(rows[rowAt(tile, place)], has ? actor : 0);
        }
    }
}

void ActorRoster::replace(GraftActor& seen, GraftActor now) {
    if (seen != now && seen != 0) {
        removed_.push_back(seen);
        seen = 0;
    }
    if (seen != now) {
        added_.push_back(now);
        seen = now;
    }
}

// An actor that has only moved to another row is in both lists.
void ActorRoster::dropMoved() {
    std::ranges::sort(added_);
    std::ranges::sort(removed_);
    auto removed = removed_.begin();
    for (GraftActor& added : added_) {
        while (removed != removed_.end() && *removed < added) {
            ++removed;
        }
        if (removed != removed_.end() && *removed == added) {
            added = *removed++ = 0;
        }
    }
    std::erase(added_, GraftActor{0});
    std::erase(removed_, GraftActor{0});
}

}  // namespace graft::host
