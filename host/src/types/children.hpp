// The children of one value in memory, of any kind but a leaf. They form a table. It has a row for
// each element or entry, or one row in all, and a column for each slot of the type that is in use.
#pragma once

#include "types/accessors.hpp"

#include <memory>
#include <vector>

namespace graft::host {

struct ChildRange {
    /// Zero if the plugin failed.
    std::size_t rows = 0;
    std::size_t firstSlot = 0;
    std::size_t endSlot = 1;
    bool hasFailed = false;
};

/// For a type that has accessors and is no Codec. It asks the container for its count.
[[gnu::always_inline]] inline ChildRange childRangeOf(const Type& type, const void* container) {
    const std::optional<std::size_t> count = countOf(type, container);
    if (!count) {
        return {.hasFailed = true};
    }
    const Shape shape = shapeOf(type);
    if (shape == Shape::choice) {
        // Its count is the number of the alternative, and out of range if it holds none.
        return *count < type.fields.size() ? ChildRange{1, *count, *count + 1}
                                           : ChildRange{.endSlot = 0};
    }
    return {shape == Shape::optional ? std::min<std::size_t>(*count, 1) : *count, 0,
            shape == Shape::map ? 2U : 1U};
}

class Children {
public:
    /// It asks a container for its count, and has a Codec encode the value.
    Children(const Type& type, const void* value) : type_(&type), value_(value) {
        if (type.kind != Kind::structure) {
            openContainer();
        }
    }

    std::size_t rows() const { return range_.rows; }
    std::size_t firstSlot() const { return range_.firstSlot; }
    std::size_t endSlot() const { return range_.endSlot; }
    bool uses(std::size_t slot) const { return slot >= firstSlot() && slot < endSlot(); }

    /// A value of `partAt(type, slot)`, valid until the next call. Null if the plugin fails.
    const void* at(std::size_t row, std::size_t slot) {
        return type_->kind == Kind::structure ? offsetBy(value_, type_->fields[slot].offset)
                                              : inContainer(row, slot);
    }

    bool hasFailed() const { return range_.hasFailed; }
    /// Right after a failure.
    Error error() const { return encoded_ ? encoded_->error() : valueOperationFailed(*type_); }

private:
    void openContainer();
    const void* inContainer(std::size_t row, std::size_t slot);

    const Type* type_;
    const void* value_;
    ChildRange range_{1, 0, type_->fields.size()};
    /// The keys and then the values of a map or a collection. It is filled by the first call of
    /// `at`.
    std::vector<const void*> entries_;
    /// What a Codec has made of the value, or else why the children cannot be read.
    std::unique_ptr<Result<Instance>> encoded_;
    /// A copy of an element of a packed list.
    std::uint8_t bit_ = 0;
};

}  // namespace graft::host
