#pragma once

#include "storage/state_stream.hpp"
#include "types/packing.hpp"

#include <map>
#include <span>

namespace graft::host {

/// Writes for both formats of a save, the comparison and the hash. It notes each type and archetype
/// that is mentioned, for the manifest.
class SaveWriter final : public StateWriter {
public:
    SaveWriter(const Storage& storage, Purpose purpose);

    /// The first failure of a plugin's code.
    const Status& status() const { return status_; }

    /// By tile: the table's rows that were given to `leaveOut`. Empty if there are none.
    std::vector<RowMask> rowsLeftOut(const Table& table) const;

    std::string nameOf(TypeIndex type) override;
    /// Its position in the manifest; for the hash, its name.
    Value referenceTo(ArchetypeIndex archetype) override;
    std::size_t positionOf(ArchetypeIndex archetype);

    Value valueOf(const Type& type, const void* address) override;
    /// An object with the cell's state, missed time and parked fields. It is mostly empty, as a
    /// `usual` state is left out.
    Value detailsOf(Cell cell, const ComponentState& usual);
    Value parkedOf(const ParkedValues& values) override;
    Value ordersIn(const TypePtr& type, const void* address) override;
    /// Whether `ordersIn` may give anything for the type.
    bool mayHaveOrders(const TypePtr& type);
    Value entryOf(ValueKey key) override;
    void leaveOut(ArchetypeIndex archetype, std::span<const Row> rows) override {
        leftOut_.emplace_back(archetype, rows);
    }

    /// Once the actors have been written: the keys of all kinds, and in a save the manifest.
    Value::Object writeState(const StateKinds& kinds);
    /// Also gives the keys that `writeState` leaves out, with null values.
    Value::Object writeAllKeys(const StateKinds& kinds);

private:
    void writeManifest();
    Value describeArchetype(ArchetypeIndex archetype);
    Value describeTable(const Table& table);
    Value describeTypes();

    const Catalog* catalog_;
    Status status_;
    std::map<const Type*, Packing> packings_;
    std::vector<ArchetypeIndex> archetypes_;
    /// The types that were mentioned. The layout is null unless the type has values.
    std::map<TypeIndex, const Type*> types_;
    std::vector<const ParkedValue::Origin*> origins_;
    std::vector<std::pair<ArchetypeIndex, std::span<const Row>>> leftOut_;
};

}  // namespace graft::host
