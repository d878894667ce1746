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
    SparsePool(const Catalog& catalog, const ArchetypeEntry::Component& member, Memory& memory,
               const WriteVersions& versions)
        : table_(catalog, Role::component, {&member, 1}, memory, versions),
          rows_(memory),
          next_(&memory) {}

    Table& table() { return table_; }
    const Table& table() const { return table_; }
    Column& column() const { return table_.soleColumn(); }
    bool isParked() const { return table_.columns().hasParked(); }

    /// `noRow` if the actor has none.
    Row find(GraftActor actor) const { return rows_.find(indexOf(actor)); }
    /// For an actor that has one.
    [[gnu::always_inline]] Row rowOf(GraftActor actor) const { return rows_.at(indexOf(actor)); }
    /// Asks the processor for what `find` reads. It takes any handle.
    [[gnu::always_inline]] void prefetch(GraftActor actor) const { rows_.prefetch(indexOf(actor)); }

    TypeIndex& next(Row row) { return next_[row]; }
    TypeIndex next(Row row) const { return next_[row]; }

    /// The new row has no value, and links to nothing.
    [[gnu::always_inline]] Row add(GraftActor actor) {
        if (const Row next = table_.lowestFreeRow();
            next >= linkCount_ || !rows_.hasRoom(indexOf(actor), next)) [[unlikely]] {
            makeRoom(actor, noRow);
        }
        const Row row = table_.takeNextRow(actor);
        link(actor, row);
        return row;
    }
    /// `add` for a row that the table has given to the actor already.
    void place(GraftActor actor, Row row) {
        makeRoom(actor, row);
        link(actor, row);
    }

    /// `row` is the actor's.
    [[gnu::always_inline]] void remove(GraftActor actor, Row row) {
        rows_.erase(indexOf(actor));
        column().erase(row);
        table_.freeRow(row);
    }

    /// For a checkpoint that is put back. `relink` cannot fail after `makeRoom`, and `unlink` has
    /// to come before any `relink`. `noRow` stands for the table's next.
    [[gnu::noinline]] void makeRoom(GraftActor actor, Row row) {
        row = row != noRow ? row : table_.nextRow();
        if (row >= linkCount_) {
            next_.resize(std::size_t{rowAt(tileOf(row), 0)} + tileCapacity(tileOf(row)));
            linkCount_ = static_cast<Row>(next_.size());
        }
        rows_.makeRoom(indexOf(actor), row);
    }
    void unlink(GraftActor actor) { rows_.erase(indexOf(actor)); }
    void relink(GraftActor actor, Row row, TypeIndex next) {
        link(actor, row);
        next_[row] = next;
    }

private:
    [[gnu::always_inline]] void link(GraftActor actor, Row row) {
        next_[row] = noType;
        rows_.set(indexOf(actor), row);
    }

    Table table_;
    SparseRows rows_;
    std::pmr::vector<TypeIndex> next_;
    Row linkCount_ = 0;
};

}  // namespace graft::host
