#pragma once

#include "catalog/catalog.hpp"
#include "catalog/hook.hpp"
#include "storage/column.hpp"
#include "storage/free_rows.hpp"
#include "storage/row.hpp"
#include "storage/switch_steps.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

namespace graft::host {

/// The item at `index`. If `items` is too short for that, it first grows.
template <class Item>
Item& grownTo(std::vector<Item>& items, std::size_t index) {
    items.resize(std::max(items.size(), index + 1));
    return items[index];
}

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
    /// The columns that a switch concerns at all, and its steps in their order.
    const std::vector<Column*>& trackingActive() const { return trackingActive_; }
    const SwitchPlan& planOfSwitch(bool on) const { return on ? switchingOn_ : switchingOff_; }
    [[gnu::always_inline]] Column* find(TypeIndex type) const {
        const Place& place = byType_[type & typeMask_];
        return place.type == type ? place.column : nullptr;
    }
    /// Unlike `find`, it also finds a parked column.
    Column* findStored(TypeIndex type) const;

    bool hasParked() const { return hasParked_; }
    /// The hooks that its columns have. While one is parked, that is all of them.
    Hooks hooks() const { return hooks_; }

    /// Fills each gap with the column in the same place of `previous`.
    void adopt(Columns& previous) noexcept;
    /// Call it once these columns are in use.
    void join(Tiles& tiles) const noexcept;

    /// What Observers has found out about these columns, and which of its lists it saw then.
    struct Observed {
        std::uint64_t revision = 0;
        unsigned kinds = 0;
    };
    Observed& observed() const { return observed_; }

private:
    struct Place {
        TypeIndex type = noType;
        Column* column = nullptr;
    };

    void indexByType();
    void addSteps(const Catalog& catalog, Hook hook, SwitchPlan& plan) const;

    Hooks hooks_;
    bool hasParked_ = false;
    std::uint32_t typeMask_ = 0;
    /// The smallest in which no two types have the same lowest bits.
    std::vector<Place> byType_{1};
    std::vector<Column*> declared_;
    std::vector<Column*> trackingActive_;
    SwitchPlan switchingOn_;
    SwitchPlan switchingOff_;
    mutable Observed observed_;
    std::vector<std::unique_ptr<Column>> owned_;
    /// For each of `owned_`.
    std::vector<Column::Code> codes_;
    std::array<std::vector<Column*>, hookCount> withHook_;
};

/// Rows in tiles, with a column for each member. A row keeps its number, and its values their
/// addresses, until it is removed or swapped. Freed rows are used again before the table grows.
class Table {
public:
    /// `role` is that of the values whose hooks run: component or script.
    Table(const Catalog& catalog, Role role, Members members, Memory& memory,
          const WriteVersions& versions);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;
    ~Table() = default;

    Role role() const { return role_; }
    const Columns& columns() const { return columns_; }
    /// For a table of one type, parked or not.
    Column& soleColumn() const { return *columns_.all().front(); }
    Tiles& tiles() { return tiles_; }
    const Tiles& tiles() const { return tiles_; }
    std::size_t tileCount() const { return tiles_.size(); }
    const GraftActor* actorsOf(std::size_t tile) const { return tiles_[tile].actors.data(); }
    /// Zero if the row is free, or its values belong to no actor.
    GraftActor actorAt(Row row) const { return actorsOf(tileOf(row))[placeOf(row)]; }

    [[gnu::always_inline]] void setActor(Row row, GraftActor actor) { tiles_.setActor(row, actor); }

    /// `noRow` if the table is full.
    Row lowestFreeRow() const { return free_.lowest(); }
    /// The row that `addRow` will give. It grows the table if need be.
    [[gnu::always_inline]] Row nextRow() {
        if (free_.empty()) [[unlikely]] {
            addTile();
        }
        return free_.lowest();
    }

    /// The new row has no values.
    [[gnu::always_inline]] Row addRow(GraftActor actor) {
        nextRow();
        return takeNextRow(actor);
    }
    /// `addRow` after `nextRow`. It cannot fail.
    [[gnu::always_inline]] Row takeNextRow(GraftActor actor) {
        const Row row = free_.takeLowest();
        setActor(row, actor);
        return row;
    }

    /// Destroys its values in declared order, parked ones last.
    void removeRow(Row row) {
        for (Column* column : columns_.declared()) {
            column->erase(row);
        }
        if (columns_.hasParked()) {
            eraseParked(row);
        }
        freeRow(row);
    }

    /// For a row that has no values.
    [[gnu::always_inline]] void freeRow(Row row) {
        tiles_.vacate(row);
        free_.add(row);
    }

    /// Keeps the row and its declared values for a pool, and destroys parked ones.
    void retireRow(Row row);
    /// For a row that leaves a pool: gives its values their defaults.
    Status recycleRow(Row row) const;
    void eraseParked(Row row);

    /// Whether nothing is parked, and all values are made and ended without their plugins.
    bool holdsOnlyBytes() const { return onlyBytes_; }
    /// Whether all columns are plain, so that `swapRows` can be used.
    bool isPlain() const;
    /// Exchanges a row that is in use with any other.
    void swapRows(Row used, Row other);
    /// The same for two rows that are in use, in any table. It moves the values that are not plain.
    Status swapAnyRows(Row one, Row other);
    bool isFree(Row row) const { return free_.has(row); }
    RowMask freeRowsOf(std::size_t tile) const;

    /// For restoring: takes the row, and grows if need be. False if the row is in use.
    bool claimRow(Row row, GraftActor actor);

    void growTo(std::size_t tiles) {
        while (tileCount() < tiles) {
            addTile();
        }
    }
    /// For a checkpoint that is put back: says whose a row is. It leaves the values alone.
    void setRow(Row row, GraftActor actor, bool live, bool free);

    /// Makes `columns` the table's, and leaves the replaced ones in it.
    void exchange(Columns& columns) noexcept;

private:
    void addTile();
    void inspectColumns() noexcept;

    Role role_;
    bool onlyBytes_ = false;
    Tiles tiles_;
    Columns columns_;
    FreeRows free_;
};

}  // namespace graft::host
