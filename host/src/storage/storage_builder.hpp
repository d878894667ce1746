#pragma once

#include "storage/storage.hpp"

#include <span>
#include <vector>

namespace graft::host {

/// Fills an empty Storage with what another once held, row for row and handle for handle. Its input
/// is not trusted: whatever it accepts leaves the storage sound. The values have the layouts that
/// they were stored with, until a StorageMigration has run.
class StorageBuilder {
public:
    /// `rowBudget` is how many rows and records the input can account for. A few bytes must not be
    /// able to ask for gigabytes.
    StorageBuilder(Storage& storage, std::size_t rowBudget)
        : storage_(&storage), rowBudget_(rowBudget) {}

    /// Its columns are the stored ones, whether or not the archetype declares them.
    Table& addTable(ArchetypeIndex archetype, Members columns);
    /// The record has its archetype, which has a table, and its row.
    Status addActor(GraftActor actor, ActorRecord record);
    /// Among actors of one name, a lower `rank` is older.
    Status name(GraftActor actor, std::string_view name, std::uint64_t rank);
    /// Appends to the actor's attached components. The cell is empty.
    Status attach(GraftActor actor, TypeIndex type, Row row);
    /// Checks that each attached cell has a value, and that no actor has two values of a type.
    Status checkComponents() const;
    /// For an idle instance of a pool.
    Status reserveRow(ArchetypeIndex archetype, Row row);
    /// Whether an actor has that row.
    bool isOwned(const Table& table, Row row) const;

    /// The value is zeros, or null if it is boxed.
    ValueKey addValue(const ArchetypeEntry::Component& member, GraftActor actor);

    /// Once the actors are in: the free handles, in the order of their use. A record that is not
    /// listed is never used again.
    Status setFreeHandles(std::span<const GraftActor> handles);
    void revealNames();

private:
    Status takeBudget(std::size_t rows);
    Status claim(Table& table, Row row, GraftActor actor);
    Result<ActorRecord*> claimRecord(GraftActor actor);

    Storage* storage_;
    std::size_t rowBudget_;
    std::vector<std::pair<std::uint64_t, GraftActor>> named_;
};

}  // namespace graft::host
