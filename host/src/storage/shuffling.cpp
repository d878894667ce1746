#include "storage/shuffling.hpp"

#include <numeric>

namespace graft::host {

Shuffling::Shuffling(std::uint64_t seed, std::vector<GraftActor> actors)
    : random_(seed), reverses_(seed % 2 == 0), actors_(std::move(actors)) {
    std::ranges::sort(actors_);
}

Status Shuffling::begin(Storage& storage, std::uint64_t seed, std::uint64_t newestTimer) {
    storage.shuffling_ = std::make_shared<Shuffling>(Shuffling(seed, storage.actors().living()));
    Shuffling& shuffling = *storage.shuffling_;
    shuffling.newestTimer_ = newestTimer;
    shuffling.newestSlot_ = storage.slots().newest();
    shuffling.permute(storage.archetypesInUse_);
    shuffling.permute(storage.attachedTypes_);
    shuffling.permute(storage.swarms_);
    Status status;
    for (const ArchetypeIndex archetype : storage.archetypesInUse()) {
        status =
            status ? shuffling.permuteRows(storage, storage.table(archetype), nullptr) : status;
    }
    for (const TypeIndex type : storage.attachedTypes()) {
        SparsePool* const pool = storage.sparsePool(type);
        status = status ? shuffling.permuteRows(storage, pool->table(), pool) : status;
    }
    for (const std::unique_ptr<Swarm>& swarm : storage.swarms()) {
        // A removal that waits names its row by number.
        status = status && !swarm->hasChanges()
                     ? shuffling.permuteRows(swarm->rows(), storage.memory())
                     : status;
    }
    return status;
}

Status Shuffling::permuteRows(Storage& storage, Table& table, SparsePool* pool) {
    std::vector<Row> rows;
    std::vector<GraftActor> actors;
    for (std::size_t tile = 0; tile < table.tileCount(); ++tile) {
        for (std::uint32_t place = 0; place < tileCapacity(tile); ++place) {
            if (const GraftActor actor = table.actorsOf(tile)[place]; actor != 0) {
                rows.push_back(rowAt(tile, place));
                actors.push_back(actor);
            }
        }
    }
    permute(actors);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const GraftActor arriving = actors[i];
        const GraftActor leaving = table.actorAt(rows[i]);
        const Row from = pool != nullptr ? pool->rowOf(arriving) : storage.actors()[arriving].row;
        if (from == rows[i]) {
            continue;
        }
        if (Status status = table.swapAnyRows(from, rows[i]); !status) {
            return status;
        }
        if (pool != nullptr) {
            const TypeIndex link = pool->next(from);
            pool->relink(leaving, from, pool->next(rows[i]));
            pool->relink(arriving, rows[i], link);
        } else {
            std::swap(storage.actors()[arriving].row, storage.actors()[leaving].row);
        }
    }
    return {};
}

Status Shuffling::permuteRows(DenseRows& rows, Memory& memory) {
    std::vector<Row> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    permute(order);
    DenseRows made(rows.sharedPrototype(), memory);
    for (const Row row : order) {
        if (!made.append(rows.value(row))) {
            return valueOperationFailed(rows.prototype().type());
        }
        made.parkedFields().copy(made.size() - 1, rows.parkedFields(), row);
    }
    rows.swap(made);
    return {};
}

}  // namespace graft::host
