#pragma once

#include "account.hpp"
#include "lua_api.hpp"

#include <cstddef>

namespace graft::lua {

/// Allocates Lua's memory, and counts it by owner. It enforces no limit.
class Heap {
public:
    /// Comparing or copying a string of this size makes one instruction slow.
    static constexpr std::size_t longText = 1U << 18U;

    /// As a `lua_Alloc`. The block is counted for `owner`, which may be null.
    void* resize(void* block, std::size_t before, std::size_t after, Account* owner);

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

    void forget(const Header& header, std::size_t bytes);

    std::size_t bytes_ = 0;
    std::size_t longTexts_ = 0;
    lua_Integer blocks_ = 0;
    Block latest_;
    Block stack_;
};

}  // namespace graft::lua
