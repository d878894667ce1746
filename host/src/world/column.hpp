#pragma once

#include "registry/catalog.hpp"
#include "schema/instance.hpp"
#include "schema/migration.hpp"
#include "schema/prototype.hpp"
#include "world/row.hpp"

#include <map>
#include <memory>
#include <vector>

namespace graft::host {

/// A component's own switch, and what it has been told so far. It is kept whether or not the hooks
/// exist, so a hook that appears in a reload is not called for the past.
struct ComponentState {
    bool switchedOff : 1 = false;
    bool awake : 1 = false;
    /// The *added* observers have heard of it.
    bool announced : 1 = false;
    bool started : 1 = false;
    /// `onActivate` came later than `onDeactivate`.
    bool active : 1 = false;
    /// `onEnable` came later than `onDisable`.
    bool enabled : 1 = false;
    /// It is absent because it was removed, not because its archetype has only just gained it.
    bool removed : 1 = false;
};

/// The values of one type in a table, a page for each tile. Adding a page moves no value.
class Column {
public:
    struct Page {
        void* values;
        std::vector<ComponentState> states;
        RowMask present{};
        /// The rows that a tick reaches.
        RowMask running{};
    };

    Column(TypeIndex type, PrototypePtr prototype);
    Column(const Column&) = delete;
    Column& operator=(const Column&) = delete;
    ~Column();

    TypeIndex type() const { return type_; }
    const Prototype& prototype() const { return *prototype_; }
    const Page& page(std::size_t tile) const { return pages_[tile]; }
    std::size_t size() const { return size_; }

    bool has(Row row) const { return pages_[tileOf(row)].present.test(placeOf(row)); }
    void* value(Row row) const {
        return offsetBy(pages_[tileOf(row)].values, std::size_t{placeOf(row)} * stride_);
    }
    ComponentState& state(Row row) { return pages_[tileOf(row)].states[placeOf(row)]; }
    void setRunning(Row row, bool running) {
        RowMask& mask = pages_[tileOf(row)].running;
        running ? mask.set(placeOf(row)) : mask.reset(placeOf(row));
    }

    /// The values of fields that the type no longer has, as an object; or null.
    const Value* parkedFields(Row row) const;
    bool hasParkedFields() const { return !parkedFields_.empty(); }

    /// Gives it pages for at least that many tiles.
    void growTo(std::size_t tiles);

    /// Each fills an empty row: with the default, or with a copy.
    [[nodiscard]] bool create(Row row) { return filled(row, prototype_->create(value(row))); }
    [[nodiscard]] bool copy(Row row, const void* source) {
        return filled(row, copyValue(prototype_->type(), value(row), source));
    }

    /// Destroys the row's value, if it has one, and resets its state.
    void erase(Row row);

    /// Calls `visit(row)` for each row that has a value.
    template <class Visitor>
    void forEachRow(Visitor visit) const {
        for (std::size_t tile = 0; tile < pages_.size(); ++tile) {
            pages_[tile].present.forEach([&](std::uint32_t place) { visit(rowAt(tile, place)); });
        }
    }

    /// Fills this new column from `source`, which is not changed. On failure `failed` is the row.
    Status migrateFrom(const Column& source, Migration& migration, Row& failed);

    /// Swaps in a prototype of the same layout. The values stay, and are its code's from now on.
    void rebind(PrototypePtr& prototype) noexcept { prototype_.swap(prototype); }

private:
    bool filled(Row row, bool succeeded) {
        if (succeeded) {
            pages_[tileOf(row)].present.set(placeOf(row));
            state(row) = {};
            ++size_;
        }
        return succeeded;
    }

    void addSlab();
    Status migrateRow(const Column& source, Migration& migration, Row row);

    TypeIndex type_;
    std::uint32_t stride_;
    PrototypePtr prototype_;
    std::vector<ValueMemory> slabs_;
    std::vector<Page> pages_;
    std::size_t size_ = 0;
    std::map<Row, Value> parkedFields_;
};

/// Where one component of one actor is stored. It tests false if there is none.
class Cell {
public:
    Cell() = default;
    Cell(Column* column, Row row) : column_(column), row_(row) {}

    explicit operator bool() const { return column_ != nullptr; }

    Column& column() const { return *column_; }
    Row row() const { return row_; }
    TypeIndex type() const { return column_->type(); }
    const Type& schema() const { return column_->prototype().type(); }
    void* value() const { return column_->value(row_); }
    ComponentState& state() const { return column_->state(row_); }

private:
    Column* column_ = nullptr;
    Row row_ = noRow;
};

}  // namespace graft::host
