// Values as bytes, for checkpoints. The bytes need no code, so they outlast their type's build.
#pragma once

#include "base/piece.hpp"
#include "types/plain_copy.hpp"
#include "types/type.hpp"

#include <string_view>
#include <vector>

namespace graft::host {

/// How the values of one struct are packed. The *flat* bytes are its plain fields, and the *deep*
/// bytes are all the rest. They lie apart, so that a counter that changes beside a string that does
/// not costs only the counter.
class Packing {
public:
    /// The bytes of one value.
    struct Packed {
        const char* flat;
        std::string_view deep;
    };

    explicit Packing(TypePtr type);

    const Type& type() const { return *type_; }
    std::size_t flatSize() const { return flatSize_; }
    /// Whether `pack` runs no plugin's code, so that any thread may call it.
    bool needsNoCode() const { return needsNoCode_; }
    bool hasOrders() const { return hasOrders_; }

    /// Appends `count` values that follow each other. It fails only if a plugin's code does, or if
    /// a value nests too deeply.
    Status pack(const void* first, std::size_t count, PieceWriter& flat, PieceWriter& deep) const;
    /// The values in what `pack` has written, in their order.
    std::vector<Packed> split(std::string_view flat, std::string_view deep,
                              std::size_t count) const;

    /// Overwrites the plain fields of `count` values that follow each other.
    void unpackFlat(const char* flat, void* first, std::size_t count = 1) const;
    /// Overwrites a value, but leaves the orders of its unordered containers to an OrderRestorer.
    Status unpack(Packed packed, void* value) const;
    /// The content of the value's parked form, with its orders. This runs no plugin's code.
    Result<Value> unpackNeutral(Packed packed) const;

private:
    struct Part {
        const Type* type;
        std::uint32_t offset;
    };

    void addParts(const Type& type, std::uint32_t offset);

    TypePtr type_;
    std::vector<CopyRange> flat_;
    std::uint32_t flatSize_ = 0;
    std::vector<Part> deep_;
    bool needsNoCode_ = true;
    bool hasOrders_;
};

/// The count before the children of a container. For a choice it is the slot plus one, or zero.
using PackedCount = std::uint32_t;

/// Whether the parts of a type are packed with no count before them, as if they were its owner's.
inline bool isPackedInline(const Type& type) {
    return type.kind == Kind::structure;
}

/// Whether it is a string or a list whose bytes are packed as they lie.
inline bool isPackedAsRun(const Type& type) {
    return type.kind == Kind::string || ((type.flags & GRAFT_CONTAINER_CONTIGUOUS) != 0 &&
                                         type.element->plain && type.container.element != nullptr);
}

inline std::size_t sizeOfElement(const Type& run) {
    return run.element ? run.element->size : 1;
}

}  // namespace graft::host
