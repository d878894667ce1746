#pragma once

#include "migration/migration.hpp"
#include "storage/parked_column.hpp"

#include <functional>
#include <string_view>
#include <vector>

namespace graft::host {

class RowsMigration;

/// For some rows, the values of fields that their type no longer has. Each row's values lie in the
/// order of the columns, the oldest first. So an origin may have several columns.
class ParkedFields {
public:
    ParkedFields() = default;
    ParkedFields(const ParkedFields&) = delete;
    ParkedFields(ParkedFields&&) noexcept = default;
    ParkedFields& operator=(const ParkedFields&) = delete;
    ParkedFields& operator=(ParkedFields&&) noexcept = default;
    ~ParkedFields() = default;

    bool empty() const { return columns_.empty(); }
    /// The rows that have any, in ascending order.
    std::vector<Row> rows() const;
    ParkedValues copyOf(Row row) const;
    /// Calls `visit(name, values)` for each parked field, and may do so twice for a name.
    void count(const std::function<void(std::string_view, std::size_t)>& visit) const;

    /// Whether the migration might bring a parked value back. It visits no row.
    bool areClaimedBy(const Migration& migration) const;

    /// Whether the row's value, of that type, has had an object taken out for want of its class.
    bool holdObjectOf(Row row, const Type& type) const;

    /// Adds to what the row has.
    void add(Row row, ParkedValues values);
    /// Copies the parked values of `sourceRow`. Call it when the row's value is copied.
    void copy(Row row, const ParkedFields& source, Row sourceRow);

    void erase(Row row) noexcept {
        if (!empty()) {
            eraseValues(row);
        }
    }
    /// Drops the values of that name. An empty name drops all.
    void purge(std::string_view name);

    /// If memory runs out, nothing has changed. It cannot run out once each of the rows that may
    /// get a value has room.
    void swap(Row first, Row second);
    void makeRoomAt(Row row);

private:
    friend class RowsMigration;

    /// The position after the last column in which the row has a value.
    std::size_t endOfRow(Row row) const;
    void add(Row row, ParkedValue& parked);
    void eraseValues(Row row) noexcept;

    std::vector<ParkedColumn> columns_;
};

}  // namespace graft::host
