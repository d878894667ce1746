// Fields that have moved from one component of an actor to another. The migration of the first
// component parks such a field, and the move takes the parked value.
#pragma once

#include "storage/findings.hpp"
#include "storage/pools.hpp"

#include <vector>

namespace graft::host {

/// What the types and archetypes were before a reload, or in a save. It needs no plugin's code.
struct EarlierTypes {
    struct Entry {
        /// Null if it was not known.
        TypePtr type;
        /// As in TypeEntry.
        bool parked = true;
        bool removed = false;
    };

    /// Both by the indices of the catalog. They may be shorter than it.
    std::vector<Entry> types;
    std::vector<std::vector<TypeIndex>> archetypes;
};

/// It is empty unless a type of either catalog takes a field from another component.
EarlierTypes earlierTypes(const Catalog& before, const Catalog& after);

/// Once the storage has its new catalog: makes the catalog's new moves, and undoes the moves that
/// it no longer has. Gives whether an actor has gained a component.
bool moveBetweenComponents(Storage& storage, Pools& pools, Prefabs& prefabs,
                           const EarlierTypes& earlier, Findings& findings);

}  // namespace graft::host
