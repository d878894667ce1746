#pragma once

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
    Row find(std::uint32_t index) const {
        if (index / pageSize >= pages_.size() || pages_[index / pageSize].empty()) {
            return noRow;
        }
        const Page& page = pages_[index / pageSize];
        const std::uint32_t upper = isWide(page) ? page[pageSize + index % pageSize] : 0U;
        return (upper << halfBits | page[index % pageSize]) - 1;
    }

    void set(std::uint32_t index, Row row) {
        const std::size_t needed = (row + 1) >> halfBits != 0 ? 2 * pageSize : pageSize;
        if (index / pageSize >= pages_.size() || pages_[index / pageSize].size() < needed)
            [[unlikely]] {
            grow(index / pageSize, needed);
        }
        store(index, row + 1);
    }

    /// The index must have a row.
    void erase(std::uint32_t index) { store(index, 0); }

private:
    /// Each row plus one, so that zero is none: the lower halves, and then any upper ones.
    using Page = std::pmr::vector<std::uint16_t>;

    static constexpr std::size_t pageSize = 1024;
    static constexpr unsigned halfBits = 16;

    static bool isWide(const Page& page) { return page.size() > pageSize; }

    void store(std::uint32_t index, std::uint32_t number) {
        Page& page = pages_[index / pageSize];
        page[index % pageSize] = static_cast<std::uint16_t>(number);
        if (isWide(page)) {
            page[pageSize + index % pageSize] = static_cast<std::uint16_t>(number >> halfBits);
        }
    }

    [[gnu::noinline]] void grow(std::size_t page, std::size_t size) {
        pages_.resize(std::max(pages_.size(), page + 1));
        pages_[page].resize(size);
    }

    std::pmr::vector<Page> pages_;
};

}  // namespace graft::host
