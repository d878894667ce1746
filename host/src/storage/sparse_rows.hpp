#pragma once

#include "base/prefetch.hpp"
#include "storage/row.hpp"
#include "types/instance.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace graft::host {

/// Rows by actor index. This is most of the memory of a rare component. So a page exists only where
/// some actor has a row, and holds the upper halves of their numbers only once one is not zero.
class SparseRows {
public:
    explicit SparseRows(Memory& memory) : pages_(&memory) {}

    /// `noRow` if there is none.
    [[gnu::always_inline]] Row find(std::uint32_t index) const {
        return index / pageSize < pageCount_ && !pages_[index / pageSize].lower.empty() ? at(index)
                                                                                        : noRow;
    }
    /// For an index whose page exists.
    [[gnu::always_inline]] Row at(std::uint32_t index) const {
        const Page& page = pages_[index / pageSize];
        const std::uint32_t upper =
            page.highest >> halfBits == 0 ? 0U : page.upper[index % pageSize];
        return (upper << halfBits | page.lower[index % pageSize]) - 1;
    }

    /// Asks the processor for the index's entry.
    [[gnu::always_inline]] void prefetch(std::uint32_t index) const {
        if (hasRoom(index, 0)) {
            const Page& page = pages_[index / pageSize];
            prefetchLine(&page.lower[index % pageSize]);
            if (!page.upper.empty()) {
                prefetchLine(&page.upper[index % pageSize]);
            }
        }
    }

    [[gnu::always_inline]] bool hasRoom(std::uint32_t index, Row row) const {
        return index / pageSize < pageCount_ && row < pages_[index / pageSize].highest;
    }
    void makeRoom(std::uint32_t index, Row row) {
        if (!hasRoom(index, row)) {
            grow(index / pageSize, row + 1);
        }
    }
    /// It must have room.
    [[gnu::always_inline]] void set(std::uint32_t index, Row row) { store(index, row + 1); }

    /// The index must have a row.
    [[gnu::always_inline]] void erase(std::uint32_t index) { store(index, 0); }

private:
    /// Each row plus one, so that zero is none.
    struct Page {
        std::pmr::vector<std::uint16_t> lower;
        std::pmr::vector<std::uint16_t> upper;
        /// The highest number that it has room for.
        std::uint32_t highest = 0;
    };

    static constexpr std::size_t pageSize = 1024;
    static constexpr unsigned halfBits = 16;

    [[gnu::always_inline]] void store(std::uint32_t index, std::uint32_t number) {
        Page& page = pages_[index / pageSize];
        page.lower[index % pageSize] = static_cast<std::uint16_t>(number);
        if (page.highest >> halfBits != 0) {
            page.upper[index % pageSize] = static_cast<std::uint16_t>(number >> halfBits);
        }
    }

    [[gnu::noinline]] void grow(std::size_t index, std::uint32_t number) {
        for (; pageCount_ <= index; ++pageCount_) {
            using Halves = std::pmr::vector<std::uint16_t>;
            pages_.push_back({Halves(pages_.get_allocator()), Halves(pages_.get_allocator())});
        }
        Page& page = pages_[index];
        page.lower.resize(pageSize);
        page.highest = (1U << halfBits) - 1;
        if (number > page.highest) {
            page.upper.resize(pageSize);
            page.highest = noRow;
        }
    }

    std::pmr::vector<Page> pages_;
    std::size_t pageCount_ = 0;
};

}  // namespace graft::host
