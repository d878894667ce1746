#include "dispatch/ticker.hpp"

namespace graft::host {

void Ticker::update(const GraftTick& tick) {
    // A hook may lengthen these lists, but nothing that it makes runs before the next flush.
    const std::size_t archetypes = storage_->archetypesInUse().size();
    for (std::size_t i = 0; i < archetypes; ++i) {
        tickTable(storage_->table(storage_->archetypesInUse()[i]), false, tick);
    }
    const std::size_t pools = storage_->poolsInUse().size();
    for (std::size_t i = 0; i < pools; ++i) {
        tickTable(storage_->pool(storage_->poolsInUse()[i])->table(), true, tick);
    }
    column_ = nullptr;
}

void Ticker::tickTable(const Table& table, bool isPool, const GraftTick& tick) {
    const std::vector<Column*>& columns = table.columns().withHook(Hook::update);
    const std::size_t tiles = columns.empty() ? 0 : table.tileCount();
    for (tile_ = 0; tile_ < tiles; ++tile_) {
        for (const Column* column : columns) {
            column_ = column;
            tickTile(table, isPool, tick);
        }
    }
}

void Ticker::tickTile(const Table& table, bool isPool, const GraftTick& tick) {
    const TypeIndex type = column_->type();
    const TypeEntry& entry = storage_->catalog().type(type);
    rows_ = column_->page(tile_).running;
    interrupt_ = GRAFT_UNINTERRUPTED;
    gathered_ = 0;
    siblings_.clear();
    for (const TypeEntry::Sibling sibling : entry.siblings) {
        siblings_.push_back(siblingColumn(table, isPool, sibling));
    }
    const std::uint32_t count = rows_.extent();
    if (count == 0) {
        return;
    }
    const GraftBatch batch{.structSize = sizeof(GraftBatch),
                           .count = count,
                           .tick = &tick,
                           .actors = table.actorsOf(tile_),
                           .values = column_->page(tile_).values.data(),
                           .siblings = siblings_.data(),
                           .rows = rows_.words(),
                           .interrupt = &interrupt_,
                           .dense = gathered_ == 0 && rows_.firstGap() == count ? 1U : 0U};
    invoker_->invoke(invoker_->ownerOf(type), {hookNames[indexOf(Hook::update)], type},
                     [&](GraftWorld* world) { return entry.component->update(world, &batch); });
}

GraftColumn Ticker::siblingColumn(const Table& table, bool isPool, TypeEntry::Sibling sibling) {
    const Column* column = table.columns().find(sibling.type);
    if (column != nullptr && rows_.isWithin(column->page(tile_).present)) {
        return {column->page(tile_).values.data(), nullptr};
    }
    const SparsePool* pool = storage_->pool(sibling.type);
    const bool noneHasIt =
        !isPool && column == nullptr && (pool == nullptr || pool->column().size() == 0);
    return noneHasIt && sibling.optional ? GraftColumn{} : gather(table, sibling);
}

/// A required sibling can be missing while it is parked, or when a reload has added the
/// requirement. Such a row does not tick.
GraftColumn Ticker::gather(const Table& table, TypeEntry::Sibling sibling) {
    if (gathered_ == pointers_.size()) {
        pointers_.emplace_back();
    }
    std::array<void*, tileRows>& pointers = pointers_[gathered_++];
    rows_.forEach([&](std::uint32_t place) {
        const Cell cell = storage_->find(table.actorsOf(tile_)[place], sibling.type);
        pointers[place] = cell ? cell.value() : nullptr;
        if (!cell && !sibling.optional) {
            rows_.reset(place);
        }
    });
    return {nullptr, pointers.data()};
}

}  // namespace graft::host
