// Copying between two layouts of plain values, a whole array at a time.
#pragma once

#include "types/type.hpp"

#include <algorithm>
#include <vector>

namespace graft::host {

/// A range of bytes, with its offsets in two layouts.
struct CopyRange {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t size;
};

/// Extends the last range if `next` follows it in both layouts.
void appendRange(std::vector<CopyRange>& ranges, CopyRange next);

/// Calls `visit(Type, CopyRange)` for each number, enum or the like in two layouts of a plain type.
/// Their structs must have fields of the same names, in any order.
template <class Visitor>
void forEachScalar(const Type& from, const Type& to, CopyRange at, const Visitor& visit) {
    if (from.kind == Kind::structure) {
        for (std::size_t i = 0; i < from.fields.size(); ++i) {
            const Field& one = from.fields[i];
            const Field& other = to.fields[i].name == one.name
                                     ? to.fields[i]
                                     : *std::ranges::find(to.fields, one.name, &Field::name);
            forEachScalar(*one.type, *other.type, {at.from + one.offset, at.to + other.offset, 0},
                          visit);
        }
    } else if (from.kind == Kind::array) {
        for (std::uint32_t i = 0; i < from.length; ++i) {
            forEachScalar(*from.element, *to.element,
                          {at.from + i * from.element->size, at.to + i * to.element->size, 0},
                          visit);
        }
    } else {
        visit(from, CopyRange{at.from, at.to, from.size});
    }
}

/// Which bytes and numbers go from each element of one array to each element of another.
class PlainCopy {
public:
    PlainCopy(std::size_t sourceStride, std::size_t targetStride)
        : sourceStride_(sourceStride), targetStride_(targetStride) {}

    std::size_t targetStride() const { return targetStride_; }

    void add(CopyRange range) { appendRange(ranges_, range); }
    /// For two types for which `widens` holds. They must outlive this object.
    void addWidening(const Type& from, std::uint32_t fromOffset, const Field& to) {
        widenings_.push_back({&from, fromOffset, &to});
    }

    void apply(const void* source, void* target, std::size_t count) const;

private:
    struct Widening {
        const Type* from;
        std::uint32_t fromOffset;
        const Field* to;
    };

    std::size_t sourceStride_;
    std::size_t targetStride_;
    std::vector<CopyRange> ranges_;
    std::vector<Widening> widenings_;
};

/// Copies `count` pieces of `size` bytes, which lie a stride apart.
void copyEach(void* target, std::size_t targetStride, const void* source, std::size_t sourceStride,
              std::size_t size, std::size_t count);

}  // namespace graft::host
