#include "world/sparse_pool.hpp"

namespace graft::host {

SparsePool::SparsePool(const Catalog& catalog, const ArchetypeEntry::Component& member,
                       Memory& memory)
    : table_(catalog, Role::component, {&member, 1}, memory), rows_(memory), next_(&memory) {}

void SparsePool::addLinks(Row row) {
    next_.resize(std::size_t{rowAt(tileOf(row), 0)} + tileCapacity(tileOf(row)));
}

}  // namespace graft::host
