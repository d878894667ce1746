#pragma once

#include "storage/actor_records.hpp"
#include "storage/sparse_rows.hpp"
#include "storage/table.hpp"

#include <vector>

namespace graft::host {

/// The components of one type that were attached at run time: a table of one column, and a way from
/// an actor to its row. Each row also links to the actor's next attached component.
class SparsePool {
public:
    SparsePool(const Catalog& catalog, const ArchetypeEntry::Component& member, Memory& memory)
        : table_(catalog, Role::component, {&member, 1}, memory), rows_(memory), next_(&memory) {}

    Table& table() { return table_; }
    const Table& table() const { return table_; }
    Column& column() const { return table_.soleColumn(); }
    bool isParked() const { return table_.columns().hasParked(); }

    /// `noRow` if the actor has none.
    Row find(GraftActor actor) const { return rows_.find(indexOf(actor)); }

    TypeIndex& next(Row row) { return next_[row]; }
    TypeIndex next(Row row) const { return next_[row]; }

    /// The new row has no value, and links to nothing.
    Row add(GraftActor actor) {
        place(actor, table_.nextRow());  // First, since it may run out of memory.
        return table_.addRow(actor);
    }
    /// `add` for a row that the table has given to the actor already.
    void place(GraftActor actor, Row row) {
        if (row >= next_.size()) [[unlikely]] {
            addLinks(row);
        }
        next_[row] = noType;
        rows_.set(indexOf(actor), row);
    }

    void remove(GraftActor actor) {
        const Row row = find(actor);
        rows_.erase(indexOf(actor));
        column().erase(row);
        table_.freeRow(row);
    }

private:
    [[gnu::noinline]] void addLinks(Row row) {
        next_.resize(std::size_t{rowAt(tileOf(row), 0)} + tileCapacity(tileOf(row)));
    }

    Table table_;
    SparseRows rows_;
    std::pmr::vector<TypeIndex> next_;
};

}  // namespace graft::host
