#include "dispatch/ticker.hpp"

namespace graft::host {

void Ticker::update(const GraftTick& tick) {
    // A hook may lengthen these lists, but nothing that it makes runs before the next flush.
    inPools_ = false;
    const std::size_t archetypes = storage_->archetypesInUse().size();
    for (std::size_t i = 0; i < archetypes; ++i) {
        tickTable(storage_->table(storage_->archetypesInUse()[i]), tick);
    }
    inPools_ = true;
    const std::size_t pools = storage_->poolsInUse().size();
    for (std::size_t i = 0; i < pools; ++i) {
        tickTable(storage_->pool(storage_->poolsInUse()[i])->table(), tick);
    }
    column_ = nullptr;
}

void Ticker::planJobs(const Table& table) {
    jobs_.clear();
    siblings_.clear();
    for (const Column* column : table.columns().withHook(Hook::update)) {
        const TypeEntry& entry = storage_->catalog().type(column->type());
        jobs_.push_back({column, &invoker_->ownerOf(column->type()), entry.component->update,
                         Site{hookNames[indexOf(Hook::update)], column->type()}, siblings_.size(),
                         entry.siblings.size()});
        for (const TypeEntry::Sibling sibling : entry.siblings) {
            siblings_.push_back({sibling, table.columns().find(sibling.type)});
        }
    }
    siblingColumns_.resize(siblings_.size());
}

inline void Ticker::tickTile(const Table& table, const Job& job, GraftBatch& batch) {
    const Column::Page& page = job.column->page(tile_);
    if (page.running.count() == 0) {
        return;
    }
    column_ = job.column;
    rows_ = page.running;
    interrupt_ = GRAFT_UNINTERRUPTED;
    gathered_ = 0;
    for (std::size_t i = 0; i < job.siblingCount; ++i) {
        const Sibling& sibling = siblings_[job.firstSibling + i];
        if (sibling.column != nullptr &&
            page.running.isWithin(sibling.column->page(tile_).present)) {
            siblingColumns_[i] = {sibling.column->page(tile_).values, nullptr};
        } else {
            siblingColumns_[i] = {nullptr, gather(table, sibling)};
        }
    }
    batch.count = page.running.extent();
    batch.dense = gathered_ == 0 && page.running.count() == batch.count ? 1 : 0;
    batch.actors = table.actorsOf(tile_);
    batch.values = page.values;
    invoker_->invoke(*job.owner, job.site,
                     [&](GraftWorld* world) { return job.run(world, &batch); });
}

void Ticker::tickTable(const Table& table, const GraftTick& tick) {
    planJobs(table);
    GraftBatch batch{};
    batch.structSize = sizeof(batch);
    batch.tick = &tick;
    batch.siblings = siblingColumns_.data();
    batch.rows = rows_.words();
    batch.interrupt = &interrupt_;
    const std::size_t tiles = jobs_.empty() ? 0 : table.tileCount();
    for (tile_ = 0; tile_ < tiles; ++tile_) {
        for (const Job& job : jobs_) {
            tickTile(table, job, batch);
        }
    }
}

// A required sibling can be missing while it is parked, or when a reload has added the requirement.
// Such a row does not tick.
void* const* Ticker::gather(const Table& table, const Sibling& sibling) {
    const auto [type, optional] = sibling.wanted;
    const SparsePool* pool = storage_->pool(type);
    const bool mayBeDeclared = inPools_ || sibling.column != nullptr;
    if (optional && !mayBeDeclared && (pool == nullptr || pool->column().size() == 0)) {
        return nullptr;
    }
    if (gathered_ == pointers_.size()) {
        pointers_.emplace_back();
    }
    std::array<void*, tileRows>& pointers = pointers_[gathered_++];
    rows_.forEach([&](std::uint32_t place) {
        const Cell cell = storage_->find(table.actorsOf(tile_)[place], sibling.wanted.type);
        pointers[place] = cell ? cell.value() : nullptr;
        if (!cell && !sibling.wanted.optional) {
            rows_.reset(place);
        }
    });
    return pointers.data();
}

}  // namespace graft::host
