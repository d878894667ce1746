#pragma once

#include <cstddef>
#include <cstring>

namespace graft::host {

/// Copies from `piece` to twice as many bytes, as a head and a tail that may overlap.
template <std::size_t piece>
[[gnu::always_inline]] inline void copyEnds(void* target, const void* source, std::size_t size) {
    std::memcpy(target, source, piece);
    std::memcpy(static_cast<std::byte*>(target) + size - piece,
                static_cast<const std::byte*>(source) + size - piece, piece);
}

/// `memcpy` for a size that is known only at run time. Most components are a few words long, and
/// the call would cost more than the copy.
[[gnu::always_inline]] inline void copyBytes(void* target, const void* source, std::size_t size) {
    if (size == 4) {
        std::memcpy(target, source, 4);
    } else if (size - 8 <= 8) {
        copyEnds<8>(target, source, size);
    } else if (size - 16 <= 16) {
        copyEnds<16>(target, source, size);
    } else {
        std::memcpy(target, source, size);
    }
}

/// Copies `stored` to `previous`, and then `next`, which may be `stored` itself, over it.
[[gnu::always_inline]] inline void replaceBytes(void* stored, const void* next, void* previous,
                                                std::size_t size) {
    if (size == 4) {
        std::memcpy(previous, stored, 4);
        std::memmove(stored, next, 4);
        return;
    }
    copyBytes(previous, stored, size);
    if (stored != next) {
        copyBytes(stored, next, size);
    }
}

}  // namespace graft::host
