#pragma once

#include "world/actor_records.hpp"
#include "world/table.hpp"

#include <vector>

namespace graft::host {

/// The components of one type that were attached at run time: a table of one column, and a way from
/// an actor to its row. Each row also links to the actor's next attached component.
class SparsePool {
public:
    SparsePool(const Catalog& catalog, const ArchetypeEntry::Component& member, Memory& memory);

    Table& table() { return table_; }
    const Table& table() const { return table_; }
    Column& column() const { return table_.soleColumn(); }
    bool isParked() const { return table_.columns().hasParked(); }

    /// `noRow` if the actor has none.
    Row find(GraftActor actor) const {
        const std::size_t page = indexOf(actor) / pageSize;
        return page < rows_.size() && !rows_[page].empty() ? rows_[page][indexOf(actor) % pageSize]
                                                           : noRow;
    }

    TypeIndex& next(Row row) { return next_[row]; }
    TypeIndex next(Row row) const { return next_[row]; }

    /// The new row has no value, and links to nothing.
    Row add(GraftActor actor) {
        Row& entry = entryFor(actor);
        const Row row = table_.addRow(actor);
        unlink(row);
        return entry = row;
    }
    /// The same for a row that the table has given to the actor already.
    void place(GraftActor actor, Row row) {
        unlink(row);
        entryFor(actor) = row;
    }

    void remove(GraftActor actor) {
        const Row row =
            std::exchange(rows_[indexOf(actor) / pageSize][indexOf(actor) % pageSize], noRow);
        column().erase(row);
        table_.freeRow(row);
    }

private:
    static constexpr std::size_t pageSize = 1024;

    Row& entryFor(GraftActor actor) {
        const std::size_t page = indexOf(actor) / pageSize;
        if (page >= rows_.size() || rows_[page].empty()) [[unlikely]] {
            addPage(page);
        }
        return rows_[page][indexOf(actor) % pageSize];
    }

    void unlink(Row row) {
        if (row >= next_.size()) [[unlikely]] {
            addLinks(row);
        }
        next_[row] = noType;
    }

    void addPage(std::size_t page);
    void addLinks(Row row);

    Table table_;
    /// By actor index, in pages that exist only where some actor has the component.
    std::pmr::vector<std::pmr::vector<Row>> rows_;
    std::pmr::vector<TypeIndex> next_;
};

}  // namespace graft::host
