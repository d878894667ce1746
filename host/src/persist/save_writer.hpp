#pragma once

#include "dispatch/dispatcher.hpp"

#include <map>
#include <span>

namespace graft::host {

/// By their bits in a ComponentState.
inline constexpr auto stateNames = std::to_array<std::string_view>(
    {"disabled", "awake", "announced", "started", "active", "enabled", "removed", "idle"});

/// What both formats of a save are written with. It notes each type and archetype that is
/// mentioned, for the manifest. Nothing that it gives depends on the indices of a catalog.
class SaveWriter {
public:
    enum class Form { text, binary };

    SaveWriter(Dispatcher& world, Form form);

    Dispatcher& world() const { return *world_; }
    Form form() const { return form_; }
    /// The first failure of a plugin's code.
    const Status& status() const { return status_; }

    /// Those with actors' components, in the order of the manifest.
    const std::vector<const Table*>& tables() const { return tables_; }

    std::string nameOf(TypeIndex type);
    /// In the manifest.
    std::size_t positionOf(ArchetypeIndex archetype);

    Value valueOf(const Type& type, const void* address);
    /// An object with what else there is to a cell, which is mostly nothing. Its state is left out
    /// if it is the `usual` one.
    Value detailsOf(Cell cell, ComponentState usual);
    Value parkedOf(const ParkedValues& values);
    /// Its type, its value and its details.
    Value entryOf(Stashed stashed);

    /// A list, or in a snapshot the bytes.
    Value numbers(std::span<const Row> rows) const;
    Value numbers(std::span<const GraftActor> actors) const;

    /// Once all else has been written.
    Value::Object manifest();

private:
    Value describeArchetype(ArchetypeIndex archetype, const Table* table);
    Value describeTable(const Table& table);
    Value describeTypes();

    Dispatcher* world_;
    const Catalog* catalog_;
    Form form_;
    Status status_;
    std::vector<const Table*> tables_;
    std::vector<ArchetypeIndex> archetypes_;
    /// The layout of each that has values.
    std::map<TypeIndex, const Type*> types_;
    std::vector<const ParkedValue::Origin*> origins_;
};

/// Sets a member, unless the value is false, zero or empty.
void setIfAny(Value& object, std::string_view key, Value value);

/// A list of what `describe` makes of each item.
template <class Range, class Describe>
Value listWith(const Range& items, Describe describe) {
    Value::List list;
    for (const auto& item : items) {
        list.emplace_back(describe(item));
    }
    return list;
}

}  // namespace graft::host
