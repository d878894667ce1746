#pragma once

#include "storage/parked_fields.hpp"
#include "types/instance.hpp"
#include "types/prototype.hpp"

namespace graft::host {

/// Values of one type in one array with no holes. Growing moves them.
class DenseRows {
public:
    DenseRows(PrototypePtr prototype, Memory& memory)
        : prototype_(std::move(prototype)), memory_(&memory) {}
    DenseRows(const DenseRows&) = delete;
    DenseRows& operator=(const DenseRows&) = delete;
    ~DenseRows() { clear(); }

    const Prototype& prototype() const { return *prototype_; }
    const PrototypePtr& sharedPrototype() const { return prototype_; }
    const ParkedFields& parkedFields() const { return parked_; }
    ParkedFields& parkedFields() { return parked_; }
    Row size() const { return size_; }
    void* value(Row row) const { return offsetBy(values_.data(), std::size_t{row} * type().size); }

    /// Appends a copy of `source`, which may be one of the rows.
    [[nodiscard]] bool append(const void* source);
    /// Appends all rows of `other`, and empties it.
    [[nodiscard]] bool takeAll(DenseRows& other);
    /// The last row moves into its place. If memory runs out, nothing has changed.
    void remove(Row row);
    void clear();
    [[nodiscard]] bool reserve(Row rows);
    /// For plain rows, after `reserve`. The caller writes the values.
    void setSize(Row rows) { size_ = rows; }

    /// Fills this new array from `source`, which is not changed.
    Status migrateFrom(const DenseRows& source, Migration& migration);

    /// Swaps in a prototype of the same layout. The values stay, and use its code from now on.
    void rebind(PrototypePtr& prototype) noexcept { prototype_.swap(prototype); }
    void swap(DenseRows& other) noexcept;

private:
    const Type& type() const { return prototype_->type(); }
    void destroyLast();

    PrototypePtr prototype_;
    Memory* memory_;
    ValueMemory values_;
    Row size_ = 0;
    Row capacity_ = 0;
    ParkedFields parked_;
};

}  // namespace graft::host
