// How rows are numbered, and sets of the rows of one tile.
#pragma once

#include "base/usually.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace graft::host {

/// A tile's number times `tileRows`, plus a place in that tile.
using Row = std::uint32_t;

inline constexpr Row noRow = 0xffffffff;
inline constexpr std::uint32_t tileRows = 512;

constexpr std::uint32_t tileOf(Row row) {
    return row / tileRows;
}

constexpr std::uint32_t placeOf(Row row) {
    return row % tileRows;
}

constexpr Row rowAt(std::size_t tile, std::size_t place) {
    return static_cast<Row>(tile * tileRows + place);
}

/// A table's first tiles are small, so that a rare archetype costs little.
constexpr std::uint32_t tileCapacity(std::size_t tile) {
    constexpr std::array<std::uint32_t, 3> first{8, 32, 128};
    return tile < first.size() ? first[tile] : tileRows;
}

/// It keeps its count, so that the questions a tick asks of a full tile cost one comparison.
class RowMask {
public:
    /// The places from zero up to `end`, which is not included.
    static RowMask below(std::uint32_t end) {
        RowMask mask;
        mask.count_ = end;
        std::fill_n(mask.words_.begin(), end / wordBits, ~std::uint64_t{0});
        if (end < tileRows) {
            mask.words_[end / wordBits] = bit(end) - 1;
        }
        return mask;
    }

    /// From the bytes of `words()`, which need not be aligned.
    static RowMask of(const void* words) {
        RowMask mask;
        std::memcpy(mask.words_.data(), words, wordBytes);
        for (const std::uint64_t word : mask.words_) {
            mask.count_ += static_cast<std::uint32_t>(std::popcount(word));
        }
        return mask;
    }
    static constexpr std::size_t wordBytes = tileRows / 8;

    [[gnu::always_inline]] bool test(std::uint32_t place) const {
        return (words_[place / wordBits] >> (place % wordBits) & 1U) != 0;
    }

    [[gnu::always_inline]] void set(std::uint32_t place) {
        if (!test(place)) {
            add(place);
        }
    }

    /// For a place that is not in it.
    [[gnu::always_inline]] void add(std::uint32_t place) {
        words_[place / wordBits] |= bit(place);
        ++count_;
    }

    /// For adjacent places, none of which is in it.
    void addRun(std::uint32_t first, std::uint32_t count) {
        count_ += count;
        for (const std::uint32_t end = first + count; first < end;
             first += wordBits - first % wordBits) {
            const std::uint64_t from = ~(bit(first) - 1);
            words_[first / wordBits] |=
                first / wordBits == end / wordBits ? from & (bit(end) - 1) : from;
        }
    }

    [[gnu::always_inline]] void reset(std::uint32_t place) {
        if (test(place)) {
            words_[place / wordBits] ^= bit(place);
            --count_;
        }
    }

    /// Exchanges whether two places are in their sets, which may be the same.
    static void swap(RowMask& one, std::uint32_t first, RowMask& other, std::uint32_t second) {
        const bool wasIn = one.test(first);
        other.test(second) ? one.set(first) : one.reset(first);
        wasIn ? other.set(second) : other.reset(second);
    }

    std::uint32_t count() const { return count_; }
    const std::uint64_t* words() const { return words_.data(); }

    /// The lowest place in the set, which must not be empty.
    std::uint32_t first() const {
        if (count_ == tileRows) {
            return 0;
        }
        std::uint32_t i = 0;
        while (words_[i] == 0) {
            ++i;
        }
        return i * wordBits + static_cast<std::uint32_t>(std::countr_zero(words_[i]));
    }

    /// Keeps the places that are in `other`; or with `wanted` false, those that are not.
    void keep(const RowMask& other, bool wanted = true) {
        if (other.count_ == (wanted ? tileRows : 0)) {
            return;
        }
        count_ = 0;
        for (std::size_t i = 0; i < words_.size(); ++i) {
            words_[i] &= wanted ? other.words_[i] : ~other.words_[i];
            count_ += static_cast<std::uint32_t>(std::popcount(words_[i]));
        }
    }

    bool isWithin(const RowMask& other) const {
        std::uint64_t outside = 0;
        for (std::size_t i = 0; other.count_ < tileRows && i < words_.size(); ++i) {
            outside |= words_[i] & ~other.words_[i];
        }
        return outside == 0;
    }

    /// One more than the highest place in the set; zero if it is empty.
    std::uint32_t extent() const {
        for (std::uint32_t i = wordCount; count_ < tileRows && i > 0; --i) {
            if (words_[i - 1] != 0) {
                return i * wordBits - static_cast<std::uint32_t>(std::countl_zero(words_[i - 1]));
            }
        }
        return count_;
    }

    /// Calls `visit(place)` in ascending order. It may remove the place that it is given.
    template <class Visitor>
    void forEach(Visitor visit) const {
        for (std::uint32_t i = 0; i < wordCount; ++i) {
            for (std::uint64_t word = words_[i]; word != 0; word &= word - 1) {
                visit(i * wordBits + static_cast<std::uint32_t>(std::countr_zero(word)));
            }
        }
    }

    /// Calls `visit(place, count)` for each run of adjacent places, in ascending order.
    template <class Visitor>
    void forEachRun(Visitor visit) const {
        if (count_ == tileRows) {
            visit(0, tileRows);
            return;
        }
        for (std::uint32_t i = 0; i < wordCount; ++i) {
            // Adding the lowest bit of a run carries through it, and clears it.
            for (std::uint64_t word = words_[i]; word != 0; word &= word + (word & (0 - word))) {
                const auto first = static_cast<std::uint32_t>(std::countr_zero(word));
                visit(i * wordBits + first,
                      static_cast<std::uint32_t>(std::countr_one(word >> first)));
            }
        }
    }

private:
    static constexpr std::uint32_t wordBits = 64;
    static constexpr std::uint32_t wordCount = tileRows / wordBits;

    static std::uint64_t bit(std::uint32_t place) { return std::uint64_t{1} << (place % wordBits); }

    std::uint32_t count_ = 0;
    std::array<std::uint64_t, wordCount> words_{};
};

}  // namespace graft::host
