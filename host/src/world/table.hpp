#pragma once

#include "registry/catalog.hpp"
#include "registry/hook.hpp"
#include "world/column.hpp"
#include "world/row.hpp"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace graft::host {

/// The components that a table is for, in declared order.
using Members = std::span<const ArchetypeEntry::Component>;

/// The members of a table that holds one type.
inline std::array<ArchetypeEntry::Component, 1> soleMember(const Catalog& catalog, TypeIndex type) {
    return {{{type, catalog.type(type).prototype}}};
}

/// A table's columns, and lists of those that are not parked.
class Columns {
public:
    Columns() = default;
    /// `columns` are the columns as they will be; `owned` may leave gaps to be filled by `adopt`. A
    /// member that does not have `role` is parked.
    Columns(const Catalog& catalog, Role role, Members members, std::span<Column* const> columns,
            std::vector<std::unique_ptr<Column>> owned);

    /// Parked ones too.
    const std::vector<std::unique_ptr<Column>>& all() const { return owned_; }
    const std::vector<Column*>& declared() const { return declared_; }
    const std::vector<Column*>& withHook(Hook hook) const { return withHook_[indexOf(hook)]; }
    Column* find(TypeIndex type) const { return type < byType_.size() ? byType_[type] : nullptr; }

    /// Fills each gap with the column in the same place of `previous`.
    void adopt(Columns& previous) noexcept;

private:
    std::vector<std::unique_ptr<Column>> owned_;
    std::vector<Column*> declared_;
    std::vector<Column*> byType_;
    std::array<std::vector<Column*>, hookCount> withHook_;
};

/// Rows in tiles, with a column for each member. A row keeps its number, and its values their
/// addresses, until it is removed. Freed rows are used again before the table grows.
class Table {
public:
    /// `role` is that of the values whose hooks run: component or script.
    Table(const Catalog& catalog, Role role, Members members, Memory& memory);

    Role role() const { return role_; }
    const Columns& columns() const { return columns_; }
    std::size_t tileCount() const { return actors_.size(); }
    const GraftActor* actorsOf(std::size_t tile) const { return actors_[tile].data(); }
    /// For a row that is in use. Zero if its values belong to no actor.
    GraftActor actorAt(Row row) const { return actors_[tileOf(row)][placeOf(row)]; }

    void setActor(Row row, GraftActor actor) { actors_[tileOf(row)][placeOf(row)] = actor; }

    /// The new row has no values.
    Row addRow(GraftActor actor);
    /// Destroys its values in declared order, parked ones last.
    void removeRow(Row row);
    /// Keeps the row and its declared values for a pool, and destroys parked ones.
    void retireRow(Row row);
    void eraseParked(Row row);

    /// The free rows in the order of their use, but for a last stretch that runs to the table's
    /// end:
    /// a table without those would give out the same.
    std::vector<Row> freeRows() const;
    /// For a table that is being restored. The new rows are not free until they are listed.
    void growTo(std::size_t tiles);
    void setFreeRows(std::span<const Row> rows);

    /// Makes `columns` the table's, and leaves the replaced ones in it.
    void exchange(Columns& columns) noexcept;

private:
    void addTile();

    Role role_;
    Columns columns_;
    /// A free row holds the number of the next free row in place of a handle.
    std::pmr::vector<std::pmr::vector<GraftActor>> actors_;
    Row firstFree_ = noRow;
};

}  // namespace graft::host
