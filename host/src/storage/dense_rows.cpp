#include "storage/dense_rows.hpp"

#include "storage/rows_migration.hpp"

#include <algorithm>

namespace graft::host {

bool DenseRows::append(const void* source) {
    if (size_ == capacity_) {
        const Result<Instance> kept = Instance::make(prototype_->sharedType(), source);
        return kept && reserve(size_ + 1) && append(kept->data());
    }
    const bool copied = copyValue(type(), value(size_), source);
    size_ += copied ? 1 : 0;
    return copied;
}

bool DenseRows::takeAll(DenseRows& other) {
    bool moved = reserve(size_ + other.size_);
    for (Row row = 0; moved && row < other.size_; ++row) {
        moved = moveValue(type(), value(size_), other.value(row));
        if (moved) {
            parked_.copy(size_++, other.parked_, row);
        }
    }
    other.clear();
    return moved;
}

void DenseRows::remove(Row row) {
    parked_.makeRoomAt(row);
    destroyValue(type(), value(row));
    parked_.erase(row);
    // A value whose move throws cannot fill the hole, and the next one has to.
    for (; size_ - 1 > row; destroyLast()) {
        if (moveValue(type(), value(row), value(size_ - 1))) {
            parked_.swap(size_ - 1, row);
            destroyLast();
            return;
        }
    }
    --size_;
}

void DenseRows::clear() {
    while (size_ > 0 && type().ops.destroy != nullptr) {
        destroyLast();
    }
    size_ = 0;
    parked_ = {};
}

void DenseRows::destroyLast() {
    parked_.erase(--size_);
    destroyValue(type(), value(size_));
}

bool DenseRows::reserve(Row rows) {
    if (rows <= capacity_) {
        return true;
    }
    DenseRows grown(prototype_, *memory_);
    grown.capacity_ = std::max({rows, 2 * capacity_, Row{16}});
    grown.values_ = ValueMemory(type(), grown.capacity_, *memory_);
    for (; grown.size_ < size_; ++grown.size_) {
        void* const target = grown.value(grown.size_);
        void* const source = value(grown.size_);
        // A copy leaves the rows whole if it fails, but would leave their Transients behind.
        if (!(type().holdsTransient ? moveValue(type(), target, source)
                                    : copyValue(type(), target, source))) {
            return false;
        }
    }
    grown.parked_ = std::move(parked_);
    swap(grown);
    return true;
}

Status DenseRows::migrateFrom(const DenseRows& source, Migration& migration) {
    Status status = reserve(source.size_) ? Status() : valueOperationFailed(type());
    RowsMigration rows(migration, source.parked_, parked_);
    if (status && rows.copiesRuns()) {
        // In pieces that stay in the cache from one field to the next.
        for (Row row = 0; row < source.size_; row += tileRows) {
            const Row count = std::min(tileRows, source.size_ - row);
            rows.copyRun(row, count, source.value(row), value(row));
            rows.parkRun(row, count, source.value(row));
        }
        rows.finishRuns();
        size_ = source.size_;
        return status;
    }
    for (Row row = 0; status && row < source.size_; ++row) {
        if (!prototype_->create(value(row))) {
            return valueOperationFailed(type());
        }
        ++size_;
        status = rows.convert(row, source.value(row), value(row));
    }
    return status;
}

void DenseRows::swap(DenseRows& other) noexcept {
    std::swap(prototype_, other.prototype_);
    std::swap(values_, other.values_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(parked_, other.parked_);
}

}  // namespace graft::host
