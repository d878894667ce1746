#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory_resource>
#include <new>
#include <utility>

namespace graft::host {

/// Gives small blocks out again once they have been freed, so that a steady frame allocates nothing
/// upstream. The standard's pools do that too, but those of libstdc++ 12 swallow a failure of their
/// upstream resource, and then crash.
class BlockPool final : public std::pmr::memory_resource {
public:
    explicit BlockPool(std::pmr::memory_resource* upstream = std::pmr::get_default_resource())
        : chunks_(upstream) {}

private:
    struct FreeBlock {
        FreeBlock* next;
    };

    static constexpr std::size_t step = 16;
    static constexpr std::size_t largestStepped = 256;
    static constexpr std::size_t largest = 4096;

    /// A multiple of the alignment. Each size has its own list.
    static std::size_t sizeFor(std::size_t bytes, std::size_t alignment) {
        const std::size_t unit = std::max(alignment, step);
        const std::size_t size = (std::max(bytes, unit) + unit - 1) & ~(unit - 1);
        return size <= largestStepped || size > largest ? size : std::bit_ceil(size);
    }

    FreeBlock*& listFor(std::size_t size) {
        return free_[size <= largestStepped
                         ? size / step - 1
                         : largestStepped / step +
                               static_cast<std::size_t>(std::countr_zero(size / largestStepped)) -
                               1];
    }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        const std::size_t size = sizeFor(bytes, alignment);
        if (size > largest) {
            return chunks_.upstream_resource()->allocate(bytes, alignment);
        }
        FreeBlock*& first = listFor(size);
        // The strictest alignment that any request for this size can have.
        return first != nullptr ? std::exchange(first, first->next)
                                : chunks_.allocate(size, std::size_t{1} << std::countr_zero(size));
    }

    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        if (const std::size_t size = sizeFor(bytes, alignment); size > largest) {
            chunks_.upstream_resource()->deallocate(block, bytes, alignment);
        } else {
            FreeBlock*& first = listFor(size);
            first = ::new (block) FreeBlock{first};
        }
    }

    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::pmr::monotonic_buffer_resource chunks_;
    std::array<FreeBlock*, largestStepped / step + std::countr_zero(largest / largestStepped)>
        free_{};
};

}  // namespace graft::host
