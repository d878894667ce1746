// Reading a plugin's structs, which may be shorter or longer than the host's own.
#pragma once

#include "base/text.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace graft::host {

/// A copy in which the members that the writer did not know are zero; all of them for null.
template <class Struct>
Struct readStruct(const Struct* source) {
    Struct copy{};
    if (source != nullptr) {
        std::uint32_t size = 0;
        std::memcpy(&size, source, sizeof(size));
        // A constant size makes the usual copy a few moves.
        size >= sizeof(copy) ? std::memcpy(&copy, source, sizeof(copy))
                             : std::memcpy(&copy, source, size);
    }
    return copy;
}

/// Whether it points to a growable struct whose writer forgot `structSize`. It would read as empty.
template <class Argument>
bool lacksSize([[maybe_unused]] Argument argument) {
    if constexpr (requires { argument->structSize; }) {
        return argument != nullptr && argument->structSize == 0;
    } else {
        return false;
    }
}

/// Fills as much of a plugin's struct as its `structSize` says, and leaves that member as it is.
template <class Struct>
void writeStruct(Struct* target, Struct value) {
    std::memcpy(&value.structSize, target, sizeof(value.structSize));
    std::memcpy(target, &value, std::min<std::size_t>(value.structSize, sizeof(value)));
}

/// A plugin's array of growable structs.
template <class Struct>
class AbiArray {
public:
    /// A stride of zero means the size that the first element states.
    AbiArray(const Struct* items, std::uint32_t count, std::uint32_t stride)
        : items_(items), count_(count), stride_(stride) {
        if (stride_ == 0 && count_ > 0) {
            stride_ = readStruct(items).structSize;
        }
    }

    bool valid() const {
        return count_ == 0 ||
               (items_ != nullptr && count_ <= longest && stride_ >= sizeof(std::uint32_t));
    }

    /// `valid` with a reason. `malformed` is the error's code, unless the array is too long.
    Status check(std::string_view what, GraftStatus malformed = GRAFT_ERROR_BAD_DESCRIPTION) const {
        if (count_ > longest) {
            return failure(GRAFT_ERROR_OVER_LIMIT, "there may be at most ", longest, " ", what,
                           ", not ", count_);
        }
        return valid() ? Status()
                       : failure(malformed, "the array of ", what, " is null, or has no stride");
    }

    std::uint32_t size() const { return count_; }

    Struct operator[](std::size_t index) const {
        const void* item = reinterpret_cast<const std::byte*>(items_) + index * stride_;
        return readStruct(static_cast<const Struct*>(item));
    }

private:
    static constexpr std::uint32_t longest = 4096;

    const Struct* items_;
    std::uint32_t count_;
    std::uint32_t stride_;
};

}  // namespace graft::host
