#pragma once

#include "storage/row.hpp"
#include "types/parked_value.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

namespace graft::host {

/// The values of one parked field, by row: as bytes of the origin's type, or else as Values.
///
/// A copy has its own set of rows, but shares the values. So once it has been copied, only one of
/// the two may be given values; the other may only lose them.
class ParkedColumn {
public:
    enum class Form { bytes, values };

    /// Only a plain top-level field can have the form of bytes.
    ParkedColumn(ParkedValue::OriginPtr origin, Form form);
    static Form bestFormFor(const ParkedValue::Origin& origin);

    const ParkedValue::OriginPtr& origin() const { return origin_; }
    Form form() const { return form_; }
    std::size_t size() const { return size_; }

    bool has(Row row) const {
        return pageOf(row) < pages_.size() && (pages_[pageOf(row)].rows & bitOf(row)) != 0;
    }
    bool sharesRowsWith(const ParkedColumn& other) const;
    /// For a row that has a value.
    Value valueAt(Row row) const;

    /// These fill rows that have no value. `put` gives false, and leaves `value` alone, if bytes
    /// would not hold it exactly. `copy` needs a column of the same origin and form.
    [[nodiscard]] bool put(Row row, Value& value);
    void copy(Row row, const ParkedColumn& source, Row sourceRow);
    /// For the form of bytes. The values lie `stride` bytes apart.
    void putRun(Row first, std::size_t count, const void* values, std::size_t stride);

    void erase(Row row) noexcept;
    void makeRoomAt(Row row);
    /// If either row has a value, both need room.
    void swap(Row first, Row second) noexcept;

    /// Calls `visit(row)` for each row that has a value, in ascending order.
    template <class Visitor>
    void forEachRow(Visitor visit) const {
        for (std::size_t page = 0; page < pages_.size(); ++page) {
            for (std::uint64_t rows = pages_[page].rows; rows != 0; rows &= rows - 1) {
                visit(static_cast<Row>(page << pageBits_) +
                      static_cast<Row>(std::countr_zero(rows)));
            }
        }
    }

    /// For the form of bytes: calls `visit(row, count, values)` for the runs of rows from `first`
    /// up to `end` that have values.
    template <class Visitor>
    void forEachRun(Row first, Row end, Visitor visit) const {
        for (Row row = first; row < end && pageOf(row) < pages_.size();) {
            const std::uint64_t ahead = pages_[pageOf(row)].rows >> placeInPage(row);
            const bool isRun = (ahead & 1U) != 0;
            const auto alike = static_cast<Row>(std::countr_zero(isRun ? ~ahead : ahead));
            const Row count = std::min({alike, restOfPage(row), end - row});
            if (isRun) {
                visit(row, count, static_cast<const void*>(at(row)));
            }
            row += count;
        }
    }

private:
    struct Page {
        std::uint64_t rows = 0;
        /// Null until one of its rows needs room.
        std::shared_ptr<void> values{};
    };

    std::size_t pageOf(Row row) const { return row >> pageBits_; }
    Row placeInPage(Row row) const { return row & ((Row{1} << pageBits_) - 1); }
    Row restOfPage(Row row) const { return (Row{1} << pageBits_) - placeInPage(row); }
    std::uint64_t bitOf(Row row) const { return std::uint64_t{1} << placeInPage(row); }
    void* at(Row row) const {
        return offsetBy(pages_[pageOf(row)].values.get(), placeInPage(row) * stride_);
    }
    Value& heldAt(Row row) const { return *static_cast<Value*>(at(row)); }
    void noteAdded(Row row);

    ParkedValue::OriginPtr origin_;
    Form form_;
    std::size_t stride_;
    /// A page has two to this power rows: 64, or fewer if the values are large.
    unsigned pageBits_;
    std::vector<Page> pages_;
    std::size_t size_ = 0;
};

}  // namespace graft::host
