#include "types/plain_copy.hpp"

#include "base/small_copy.hpp"
#include "types/numbers.hpp"

namespace graft::host {

void appendRange(std::vector<CopyRange>& ranges, CopyRange next) {
    CopyRange* const last = ranges.empty() ? nullptr : &ranges.back();
    if (last != nullptr && last->from + last->size == next.from &&
        last->to + last->size == next.to) {
        last->size += next.size;
    } else {
        ranges.push_back(next);
    }
}

void PlainCopy::apply(const void* source, void* target, std::size_t count) const {
    for (const CopyRange& range : ranges_) {
        copyEach(offsetBy(target, range.to), targetStride_, offsetBy(source, range.from),
                 sourceStride_, range.size, count);
    }
    for (const Widening& each : widenings_) {
        widenEach({*each.from, offsetBy(source, each.fromOffset), sourceStride_},
                  {*each.to->type, offsetBy(target, each.to->offset), targetStride_}, count);
    }
}

void copyEach(void* target, std::size_t targetStride, const void* source, std::size_t sourceStride,
              std::size_t size, std::size_t count) {
    const auto copyAll = [&](auto copyOne) {
        for (std::size_t i = 0; i < count; ++i) {
            copyOne(offsetBy(target, i * targetStride), offsetBy(source, i * sourceStride));
        }
    };
    if (size == 4) {  // The commonest field.
        copyAll([](void* to, const void* from) { std::memcpy(to, from, 4); });
    } else if (size == 1) {
        copyAll([](void* to, const void* from) { std::memcpy(to, from, 1); });
    } else {
        copyAll([size](void* to, const void* from) { copyBytes(to, from, size); });
    }
}

}  // namespace graft::host
