#include "world/column.hpp"

#include <algorithm>

namespace graft::host {

Column::Column(TypeIndex type, PrototypePtr prototype)
    : type_(type), stride_(prototype->type().size), prototype_(std::move(prototype)) {}

Column::~Column() {
    const Type& type = prototype_->type();
    if (type.ops.destroy != nullptr) {
        forEachRow([&](Row row) { destroyValue(type, value(row)); });
    }
}

const Value* Column::parkedFields(Row row) const {
    const auto found = parkedFields_.find(row);
    return found != parkedFields_.end() ? &found->second : nullptr;
}

void Column::growTo(std::size_t tiles) {
    while (pages_.size() < tiles) {
        addSlab();
    }
}

// Neighbouring pages share one allocation, so that the processor's prefetcher runs on from a tile
// into the next. A slab grows with the column, which bounds the unused part at a fifth.
void Column::addSlab() {
    constexpr std::size_t largestSlab = std::size_t{4} << 20U;
    const std::size_t capacity = tileCapacity(pages_.size());
    const std::size_t pageBytes = capacity * stride_;
    const std::size_t count =
        std::max<std::size_t>(1, std::min(pages_.size() / 4, largestSlab / pageBytes));
    void* const slab = slabs_.emplace_back(prototype_->type(), count * capacity).data();
    for (std::size_t i = 0; i < count; ++i) {
        pages_.push_back({offsetBy(slab, i * pageBytes), std::vector<ComponentState>(capacity)});
    }
}

void Column::erase(Row row) {
    state(row) = {};
    if (!has(row)) {
        return;
    }
    pages_[tileOf(row)].present.reset(placeOf(row));
    setRunning(row, false);
    --size_;
    if (hasParkedFields()) {
        parkedFields_.erase(row);
    }
    destroyValue(prototype_->type(), value(row));
}

Status Column::migrateFrom(const Column& source, Migration& migration, Row& failed) {
    growTo(source.pages_.size());
    Status status;
    source.forEachRow([&](Row row) {
        if (status) {
            failed = row;
            status = migrateRow(source, migration, row);
        }
    });
    for (std::size_t tile = 0; tile < source.pages_.size(); ++tile) {
        pages_[tile].states = source.pages_[tile].states;
        pages_[tile].running = source.pages_[tile].running;
    }
    return status;
}

Status Column::migrateRow(const Column& source, Migration& migration, Row row) {
    if (!create(row)) {
        return valueOperationFailed(prototype_->type());
    }
    const Value* before = source.parkedFields(row);
    Value parked = before != nullptr ? *before : Value();
    Status status = migration.apply(source.value(row), value(row), parked);
    if (!parked.isNull()) {
        parkedFields_.emplace_hint(parkedFields_.end(), row, std::move(parked));
    }
    return status;
}

}  // namespace graft::host
