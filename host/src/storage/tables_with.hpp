#pragma once

#include "catalog/index_set.hpp"
#include "storage/storage.hpp"

#include <algorithm>
#include <optional>

namespace graft::host {

/// Calls `visit(Table&, std::optional<ArchetypeIndex>)` for the tables that store any of `types`,
/// and for those of `archetypes`, in the order of `Storage::forEachTable`. A table without an
/// archetype holds one type. It reads no column of another table, unless that has a parked column.
template <class Visitor>
void forEachTableWith(const Storage& storage, const IndexSet& types, const IndexSet& archetypes,
                      Visitor visit) {
    const auto isMeant = [&](TypeIndex type) { return types.has(type); };
    for (const ArchetypeIndex archetype : storage.archetypesInUse()) {
        Table& table = storage.table(archetype);
        if (archetypes.has(archetype) ||
            (table.columns().hasParked() &&
             std::ranges::any_of(table.columns().all(), isMeant, &Column::type)) ||
            std::ranges::any_of(storage.catalog().archetype(archetype).components, isMeant,
                                &ArchetypeEntry::Component::type)) {
            visit(table, std::optional(archetype));
        }
    }
    for (const TypeIndex type : storage.attachedTypes()) {
        if (isMeant(type)) {
            visit(storage.sparsePool(type)->table(), std::optional<ArchetypeIndex>());
        }
    }
    const auto& stored = storage.valueStore().tables();
    for (std::size_t type = 0; type < stored.size(); ++type) {
        if (stored[type] && types.has(type)) {
            visit(*stored[type], std::optional<ArchetypeIndex>());
        }
    }
}

/// The same for the tables that store any of `types`, with `visit(Table&)`.
template <class Visitor>
void forEachTableWith(const Storage& storage, const IndexSet& types, Visitor visit) {
    if (!types.empty()) {
        forEachTableWith(
            storage, types, {},
            [&](Table& table, std::optional<ArchetypeIndex> /*archetype*/) { visit(table); });
    }
}

}  // namespace graft::host
