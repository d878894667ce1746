// Makes the structs of the C ABI as a careless or a newer plugin might. Each has a block of exactly
// the size that it states, so that a sanitizer sees any read beyond it.
#pragma once

#include "tape.hpp"

#include <graft/abi/base.h>

#include <algorithm>
#include <cstring>
#include <deque>

namespace graft::fuzz {

class Forge {
public:
    explicit Forge(Tape& tape) : tape_(&tape) {}

    template <class Struct>
    Struct* keep(const Struct& value) {
        return tape_->rarely() ? nullptr : static_cast<Struct*>(lay(&value, 1, sizeFor<Struct>()));
    }

    /// Fills the three members that describe an array.
    template <class Struct>
    void keep(const std::vector<Struct>& values, const Struct*& items, std::uint32_t& count,
              std::uint32_t& stride) {
        const std::uint32_t size = sizeFor<Struct>();
        items = tape_->rarely() ? nullptr
                                : static_cast<Struct*>(lay(values.data(), values.size(), size));
        count = static_cast<std::uint32_t>(values.size());
        stride = tape_->flag() ? 0 : size;
    }

    /// One of `usual`, or else any bytes, or none where some are claimed.
    template <class Texts>
    GraftText text(const Texts& usual) {
        const std::string_view chosen =
            tape_->rarely() ? tape_->take(tape_->below(40)) : tape_->among(usual);
        const std::vector<char>& block = blocks_.emplace_back(chosen.begin(), chosen.end());
        return {tape_->rarely() ? nullptr : block.data(), block.size()};
    }

private:
    /// A struct ends after a member, so never within a pointer.
    template <class Struct>
    std::uint32_t sizeFor() {
        constexpr std::uint32_t word = alignof(Struct);
        return tape_->rarely() ? word * (1 + tape_->below(sizeof(Struct) / word + 2))
                               : std::uint32_t{sizeof(Struct)};
    }

    template <class Struct>
    void* lay(const Struct* values, std::size_t count, std::uint32_t size) {
        std::vector<char>& block = blocks_.emplace_back(count * size);
        for (std::size_t index = 0; index < count; ++index) {
            std::memcpy(&block[index * size], &values[index],
                        std::min<std::size_t>(size, sizeof(Struct)));
            std::memcpy(&block[index * size], &size, sizeof(size));
        }
        return block.data();
    }

    Tape* tape_;
    std::deque<std::vector<char>> blocks_;
};

}  // namespace graft::fuzz
