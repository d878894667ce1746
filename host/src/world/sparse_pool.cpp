#include "world/sparse_pool.hpp"

#include <algorithm>

namespace graft::host {

SparsePool::SparsePool(const Catalog& catalog, const ArchetypeEntry::Component& member,
                       Memory& memory)
    : table_(catalog, Role::component, {&member, 1}, memory), rows_(&memory), next_(&memory) {}

Row& SparsePool::entryFor(GraftActor actor) {
    const std::size_t page = indexOf(actor) / pageSize;
    rows_.resize(std::max(rows_.size(), page + 1));
    rows_[page].resize(pageSize, noRow);
    return rows_[page][indexOf(actor) % pageSize];
}

Row SparsePool::add(GraftActor actor) {
    const Row& entry = entryFor(actor);
    place(actor, table_.addRow(actor));
    return entry;
}

void SparsePool::place(GraftActor actor, Row row) {
    next_.resize(std::max<std::size_t>(next_.size(), row + 1));
    next_[row] = noType;
    entryFor(actor) = row;
}

void SparsePool::remove(GraftActor actor) {
    Row& row = rows_[indexOf(actor) / pageSize][indexOf(actor) % pageSize];
    table_.removeRow(std::exchange(row, noRow));
}

}  // namespace graft::host
