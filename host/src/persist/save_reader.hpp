#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/node.hpp"
#include "registry/guests.hpp"
#include "world/storage_builder.hpp"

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

/// What both formats of a save are read with. It fills a new World that no plugin has entered, and
/// runs no plugin's code. What takes a Node fails its Reading.
class SaveReader {
public:
    /// `size` is that of the save, in bytes.
    SaveReader(Dispatcher& world, Guests& guests, std::size_t size);

    Dispatcher& world() const { return *world_; }
    StorageBuilder& builder() { return builder_; }
    const Manifest& manifest() const { return manifest_; }
    /// Those with actors' components, in the order of the manifest.
    const std::vector<Table*>& tables() const { return tables_; }
    const std::vector<DenseRows*>& swarms() const { return swarms_; }

    /// First: the types, and the empty tables, swarms and layers.
    void begin(Node root);
    /// Last: what is free, and the names.
    void finish(Node root);

    /// Each gives a default after a failure. The second is for a type that is to have values.
    TypeIndex typeOf(Node name) const;
    ArchetypeEntry::Component memberOf(Node place, std::string_view name) const;
    ArchetypeIndex archetypeAt(Node position) const;
    /// For one that has to exist. Zero after a failure.
    GraftActor actorOf(Node handle) const;

    /// Overwrites a value of a stored type.
    static void readValue(Node value, const Prototype& prototype, void* target);
    static void readValueInto(Node value, DenseRows& rows);
    void readDetails(Node details, Cell cell) const;
    ParkedValues readParked(Node list) const;
    /// What SaveWriter::entryOf wrote. Nothing after a failure.
    std::optional<Stashed> readEntry(Node entry, GraftActor actor = 0);

    static std::vector<Row> readRows(Node numbers);
    static std::vector<GraftActor> readHandles(Node numbers);

private:
    const Manifest::StoredType* find(Node place, std::string_view name) const;
    void readTypes(Node types);
    void readArchetypes(Node archetypes);
    std::vector<ArchetypeEntry::Component> readColumns(Node table) const;
    void readOthers(Node root);

    Dispatcher* world_;
    Guests* guests_;
    StorageBuilder builder_;
    Manifest manifest_;
    std::vector<Table*> tables_;
    std::vector<DenseRows*> swarms_;
    std::vector<ParkedValue::OriginPtr> origins_;
};

/// The position of the node's text among `names`.
std::size_t readChoice(Node node, std::span<const std::string_view> names);

}  // namespace graft::host
