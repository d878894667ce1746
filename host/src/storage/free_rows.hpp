#pragma once

#include "storage/row.hpp"
#include "types/instance.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace graft::host {

/// The rows of a table that are not in use. The lowest is given out first. That keeps tiles full,
/// and depends on nothing but which rows are free, so a save need not hold an order.
class FreeRows {
public:
    explicit FreeRows(Memory& memory) : words_(&memory), summary_(&memory) {}

    bool empty() const { return lowest_ == noRow; }
    Row lowest() const { return lowest_; }
    bool has(Row row) const { return (words_[row / bits] & bit(row)) != 0; }
    const std::uint64_t* wordsOf(std::size_t tile) const { return &words_[rowAt(tile, 0) / bits]; }

    /// For the table's next tile, all of whose rows are free.
    void addTile(std::size_t tile) {
        words_.resize((tile + 1) * (tileRows / bits));
        summary_.resize((words_.size() + bits - 1) / bits);
        const std::uint32_t capacity = tileCapacity(tile);
        for (std::uint32_t place = 0; place < capacity; place += bits) {
            const Row row = rowAt(tile, place);
            words_[row / bits] = 0;
            add(row);
            words_[row / bits] = capacity >= bits ? ~std::uint64_t{0} : bit(capacity) - 1;
        }
    }

    [[gnu::always_inline]] void add(Row row) {
        std::uint64_t& word = words_[row / bits];
        if (word == 0) {
            summary_[row / bits / bits] |= bit(row / bits);
        }
        word |= bit(row);
        lowest_ = std::min(lowest_, row);
    }

    /// There must be a free row.
    [[gnu::always_inline]] Row takeLowest() {
        const Row row = lowest_;
        std::uint64_t& word = words_[row / bits];
        word &= word - 1;
        if (word != 0) {
            lowest_ = row / bits * bits + lowestBit(word);
        } else {
            take(row);
        }
        return row;
    }

    [[gnu::noinline]] void take(Row row) {
        if ((words_[row / bits] &= ~bit(row)) == 0) {
            summary_[row / bits / bits] &= ~bit(row / bits);
        }
        if (row == lowest_) {
            findLowest();
        }
    }

private:
    static constexpr std::uint32_t bits = 64;

    static std::uint64_t bit(std::uint32_t index) { return std::uint64_t{1} << (index % bits); }
    static std::uint32_t lowestBit(std::uint64_t word) {
        return static_cast<std::uint32_t>(std::countr_zero(word));
    }

    /// No free row is below the previous `lowest_`.
    void findLowest() {
        std::uint32_t group = lowest_ / bits / bits;
        while (group < summary_.size() && summary_[group] == 0) {
            ++group;
        }
        lowest_ = noRow;
        if (group < summary_.size()) {
            const std::uint32_t word = group * bits + lowestBit(summary_[group]);
            lowest_ = word * bits + lowestBit(words_[word]);
        }
    }

    /// A bit for each row, and a bit for each of those words that is not zero.
    std::pmr::vector<std::uint64_t> words_;
    std::pmr::vector<std::uint64_t> summary_;
    Row lowest_ = noRow;
};

}  // namespace graft::host
