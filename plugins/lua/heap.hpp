#pragma once

#include "account.hpp"
#include "lua_api.hpp"

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace graft::lua {

/// Allocates Lua's memory, and counts it by owner. It enforces no limit.
class Heap {
public:
    /// Comparing or copying a string of this size makes one instruction slow.
    static constexpr std::size_t longText = 1U << 18U;

    Heap() = default;
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;
    ~Heap();

    /// As a `lua_Alloc`. The block is counted for `owner`, which may be null.
    void* resize(void* block, std::size_t before, std::size_t after, Account* owner);

    /// Each hook makes and drops a few small tables, so freed blocks are kept for the next. These
    /// two are the short ways of `resize`, and give null or false where that is needed.
    void* takeSpare(std::size_t bytes, Account* owner) {
        if (bytes > largestSpare || spares_[gradeOf(bytes)] == nullptr) {
            return nullptr;
        }
        Spare*& first = spares_[gradeOf(bytes)];
        --spareCount_;
        return count(std::exchange(first, first->next), {++blocks_, owner}, bytes);
    }

    bool keepAsSpare(void* block, std::size_t bytes) {
        if (bytes > largestSpare || spareCount_ == mostSpares || block == stack_.address) {
            return false;
        }
        Header* const header = static_cast<Header*>(block) - 1;
        forget(*header, bytes);
        ++spareCount_;
        Spare*& first = spares_[gradeOf(bytes)];
        first = new (header) Spare{first};
        return true;
    }

    std::size_t bytes() const { return bytes_; }
    bool hasLongText() const { return longTexts_ != 0; }

    /// Objects are numbered in creation order, which depends on no address. `object` is the
    /// `lua_topointer` of a table or a closure.
    static lua_Integer numberOf(const void* object) {
        return (static_cast<const Header*>(object) - 1)->number;
    }

    /// Marks the latest block as Lua's stack, whose size is tracked from then on.
    void findStack() { stack_ = latest_; }
    std::size_t stackBytes() const { return stack_.bytes; }

private:
    /// Lies before each block that Lua gets.
    struct alignas(std::max_align_t) Header {
        /// Zero for a long string.
        lua_Integer number;
        Account* owner;
    };

    struct Block {
        const void* address = nullptr;
        std::size_t bytes = 0;
    };

    struct Spare {
        Spare* next;
    };

    /// Small blocks come in sizes that are multiples of this. The spare ones take up to 1 MiB.
    static constexpr std::size_t gradeBytes = 16;
    static constexpr std::size_t largestSpare = 240;
    static constexpr std::size_t mostSpares = 4096;

    static std::size_t gradeOf(std::size_t bytes) { return (bytes + gradeBytes - 1) / gradeBytes; }

    /// Returns the block that follows the header.
    void* count(void* memory, const Header& header, std::size_t bytes) {
        auto* const made = new (memory) Header(header);
        bytes_ += bytes;
        if (header.owner != nullptr) {
            header.owner->heapBytes += bytes;
        }
        latest_ = {made + 1, bytes};
        return made + 1;
    }

    void forget(const Header& header, std::size_t bytes) {
        bytes_ -= bytes;
        longTexts_ -= header.number == 0 ? 1 : 0;
        if (header.owner != nullptr) {
            header.owner->heapBytes -= bytes;
        }
    }

    std::size_t bytes_ = 0;
    std::size_t longTexts_ = 0;
    lua_Integer blocks_ = 0;
    Block latest_;
    Block stack_;
    /// A list for each grade.
    std::array<Spare*, largestSpare / gradeBytes + 1> spares_{};
    std::size_t spareCount_ = 0;
};

}  // namespace graft::lua
