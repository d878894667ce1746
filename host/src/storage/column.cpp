#include "storage/column.hpp"

#include <algorithm>

namespace graft::host {

Column::Column(TypeIndex type, PrototypePtr prototype, Memory& memory)
    : type_(type),
      stride_(prototype->type().size),
      prototype_(std::move(prototype)),
      defaultBytes_(bytesOf(*prototype_)),
      memory_(&memory) {}

Column::~Column() {
    const Type& type = prototype_->type();
    if (type.ops.destroy != nullptr) {
        forEachRow([&](Row row) { destroyValue(type, value(row)); });
    }
}

Pacing& Column::pacing(std::size_t tile) {
    std::unique_ptr<Pacing>& pacing = pages_[tile].pacing;
    if (!pacing) {
        pacing = std::make_unique<Pacing>();
    }
    return *pacing;
}

void Column::growTo(std::size_t tiles) {
    while (pages_.size() < tiles) {
        addSlab();
    }
}

// Neighbouring pages share one allocation, so that the processor's prefetcher runs on from a tile
// into the next. A slab grows with the column, which bounds the unused part at a ninth.
void Column::addSlab() {
    constexpr std::size_t largestSlab = std::size_t{4} << 20U;
    const std::size_t capacity = tileCapacity(pages_.size());
    const std::size_t pageBytes = capacity * stride_;
    const std::size_t count =
        std::max<std::size_t>(1, std::min(pages_.size() / 8, largestSlab / pageBytes));
    void* const slab = slabs_.emplace_back(prototype_->type(), count * capacity, *memory_).data();
    ComponentState* const states = stateSlabs_.emplace_back(count * capacity, memory_).data();
    for (std::size_t i = 0; i < count; ++i) {
        pages_.push_back(
            {.values = offsetBy(slab, i * pageBytes), .states = states + i * capacity});
    }
}

bool Column::construct(Row row, const void* source) {
    return source != nullptr ? copyValue(prototype_->type(), value(row), source)
                             : prototype_->create(value(row));
}

void Column::release(Row row) {
    stop(row);
    parkedFields_.erase(row);
    destroyValue(prototype_->type(), value(row));
}

void Column::setLevel(Row row, std::uint8_t level) {
    pacing(tileOf(row)).setLevel(placeOf(row), level);
}

void Column::forgetPace(Row row) {
    pacing(tileOf(row)).forget(placeOf(row));
}

void Column::swapRows(Row first, Row second) {
    Page& one = pages_[tileOf(first)];
    Page& other = pages_[tileOf(second)];
    if (one.pacing || other.pacing) {
        Pacing::swap(pacing(tileOf(first)), placeOf(first), pacing(tileOf(second)),
                     placeOf(second));
    }
    auto* const bytes = static_cast<std::byte*>(value(first));
    std::swap_ranges(bytes, bytes + stride_, static_cast<std::byte*>(value(second)));
    std::swap(state(first), state(second));
    RowMask::swap(one.present, placeOf(first), other.present, placeOf(second));
    RowMask::swap(one.running, placeOf(first), other.running, placeOf(second));
    parkedFields_.swap(first, second);
}

void Column::retire(Row row) {
    state(row) = {.idle = true};
    stop(row);
    parkedFields_.erase(row);
}

bool Column::recycle(Row row) {
    const bool ready = has(row) ? prototype_->reset(value(row)) : fill(row);
    state(row) = {.idle = true};
    return ready;
}

Status Column::migrateFrom(const Column& source, Migration& migration, Row& failed) {
    growTo(source.pages_.size());
    Status status;
    if (migration.onlyCopies() && source.parkedFields_.byRow().empty()) {
        migrateBytes(source, migration);
    } else {
        source.forEachRow([&](Row row) {
            if (status) {
                failed = row;
                status = migrateRow(source, migration, row);
            }
        });
    }
    for (std::size_t tile = 0; tile < source.pages_.size(); ++tile) {
        std::copy_n(source.pages_[tile].states, tileCapacity(tile), pages_[tile].states);
        pages_[tile].running = source.pages_[tile].running;
        if (source.pages_[tile].pacing) {
            pacing(tile) = *source.pages_[tile].pacing;
        }
    }
    return status;
}

void Column::migrateBytes(const Column& source, const Migration& migration) {
    for (std::size_t tile = 0; tile < source.pages_.size(); ++tile) {
        pages_[tile].present = source.pages_[tile].present;
        pages_[tile].present.forEachRun([&](std::uint32_t place, std::uint32_t count) {
            const Row first = rowAt(tile, place);
            migration.copyAll(source.value(first), value(first), count);
        });
    }
    size_ = source.size_;
}

Status Column::migrateRow(const Column& source, Migration& migration, Row row) {
    if (!fill(row)) {
        return valueOperationFailed(prototype_->type());
    }
    // What an idle instance's last life left in it must not refuse a reload.
    if (source.pages_[tileOf(row)].states[placeOf(row)].idle) {
        return {};
    }
    return parkedFields_.migrate(migration, source.parkedFields_, row, source.value(row),
                                 value(row));
}

}  // namespace graft::host
