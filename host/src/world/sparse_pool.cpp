#include "world/sparse_pool.hpp"

#include <algorithm>

namespace graft::host {

SparsePool::SparsePool(const Catalog& catalog, const ArchetypeEntry::Component& member,
                       Memory& memory)
    : table_(catalog, Role::component, {&member, 1}, memory), rows_(&memory), next_(&memory) {}

void SparsePool::addPage(std::size_t page) {
    rows_.resize(std::max(rows_.size(), page + 1));
    rows_[page].resize(pageSize, noRow);
}

void SparsePool::addLinks(Row row) {
    next_.resize(std::size_t{rowAt(tileOf(row), 0)} + tileCapacity(tileOf(row)));
}

}  // namespace graft::host
