#include "world/sparse_pool.hpp"

#include <algorithm>

namespace graft::host {

SparsePool::SparsePool(const Catalog& catalog, TypeIndex type, Memory& memory)
    : table_(catalog, Role::component, soleMember(catalog, type), memory),
      rows_(&memory),
      next_(&memory) {}

Row SparsePool::add(GraftActor actor) {
    const std::size_t page = indexOf(actor) / pageSize;
    rows_.resize(std::max(rows_.size(), page + 1));
    rows_[page].resize(pageSize, noRow);
    const Row row = table_.addRow(actor);
    next_.resize(std::max<std::size_t>(next_.size(), row + 1));
    next_[row] = noType;
    rows_[page][indexOf(actor) % pageSize] = row;
    return row;
}

void SparsePool::remove(GraftActor actor) {
    Row& row = rows_[indexOf(actor) / pageSize][indexOf(actor) % pageSize];
    table_.removeRow(std::exchange(row, noRow));
}

}  // namespace graft::host
