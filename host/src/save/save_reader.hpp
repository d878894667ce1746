#pragma once

#include "catalog/saved_types.hpp"
#include "storage/state_stream.hpp"

#include <map>

namespace graft::host {

/// The types and archetypes as a save had them, and the catalog's indices for them.
struct Manifest {
    struct StoredType {
        TypeIndex index = noType;
        /// Without code. Null if the save has no value of it.
        PrototypePtr prototype;
        bool parked = false;
        bool removed = false;
    };

    struct StoredArchetype {
        ArchetypeIndex index = emptyArchetype;
        ArchetypeEntry entry;
        /// Null if it has none.
        Table* table = nullptr;
    };

    std::map<std::string, StoredType, std::less<>> types;
    std::vector<StoredArchetype> archetypes;
};

/// Reads what both formats of a save share. It fills a new World that no plugin has entered, and
/// runs no plugin's code. A mistake in a Node fails that Node's Reading.
class SaveReader final : public StateReader {
public:
    /// `size` is that of the save, in bytes.
    SaveReader(Storage& storage, const StateKinds& kinds, SavedTypes& savedTypes, std::size_t size);

    const Manifest& manifest() const { return manifest_; }

    /// Before the actors: the types, the empty tables, and what the kinds need first.
    void begin(Node root);
    /// After the actors: the state of all kinds.
    void finish(Node root);

    TypeIndex typeOf(Node name) const override;
    std::optional<TypeIndex> findType(std::string_view name) const override;
    ArchetypeEntry::Component memberOf(Node place, std::string_view name) const override;
    ArchetypeIndex archetypeAt(Node position) const override;
    std::vector<std::string> namesIn(Node list) const override;

    /// Overwrites a value of a stored type.
    static void readValue(Node value, const Prototype& prototype, void* target);
    void readValueInto(Node value, DenseRows& rows) const override;
    void readDetails(Node details, Cell cell) const;
    ParkedValues readParked(Node list) const override;
    std::optional<ValueKey> readEntry(Node entry, GraftActor actor) override;

private:
    const Manifest::StoredType* find(Node place, std::string_view name) const;
    void readTypes(Node types);
    void readArchetypes(Node archetypes);
    std::vector<ArchetypeEntry::Component> readColumns(Node table) const;
    void readAttachedTables(Node tables);

    const StateKinds* kinds_;
    /// The top-level keys that the save may have.
    std::vector<std::string> keys_;
    SavedTypes* savedTypes_;
    Manifest manifest_;
    std::vector<ParkedValue::OriginPtr> origins_;
};

}  // namespace graft::host
