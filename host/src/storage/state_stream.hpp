// What the kinds of state write to and read from. save/ has the formats behind the two.
#pragma once

#include "storage/storage_builder.hpp"
#include "types/spelling.hpp"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace graft::host {

/// The ids of slots, timers and scenes stay below this, and so never wrap.
inline constexpr std::uint64_t mostIds = std::uint64_t{1} << 62U;

/// Takes what a StateKind saves. Nothing that it gives depends on the indices of a catalog.
class StateWriter {
public:
    enum class Purpose { json, snapshot, comparison, hash };

    StateWriter(const Storage& storage, Purpose purpose) : storage_(&storage), purpose_(purpose) {}
    virtual ~StateWriter() = default;

    const Storage& storage() const { return *storage_; }
    Purpose purpose() const { return purpose_; }
    bool isComparing() const { return purpose_ == Purpose::comparison; }
    bool isHashing() const { return purpose_ == Purpose::hash; }
    bool isSaving() const { return !isComparing() && !isHashing(); }

    /// Each adds a key to the save. `put` leaves it out if the value is false, zero or empty.
    void put(std::string_view key, Value value);
    void putAlways(std::string_view key, Value value) {
        root_.push_back({std::string(key), std::move(value)});
    }
    /// Marks a value that plays no part in the hash. save/world_hash.hpp says which those are.
    Value unhashed(Value value) const { return isHashing() ? Value() : std::move(value); }

    /// A list of what `describe` makes of each item. The hash keeps no more than one at a time.
    template <class Range, class Describe>
    Value list(const Range& items, Describe describe) const {
        Value::List all;
        for (const auto& item : items) {
            append(all, describe(item));
        }
        return all;
    }
    /// Where it is inlined, g++ 12 wrongly warns that the element is uninitialised.
    [[gnu::noinline]] void append(Value::List& list, Value element) const;

    /// A list, or in a snapshot the bytes.
    Value numbers(std::span<const Row> rows) const;
    Value numbers(std::span<const GraftActor> actors) const;

    virtual std::string nameOf(TypeIndex type) = 0;
    virtual Value referenceTo(ArchetypeIndex archetype) = 0;
    virtual Value valueOf(const Type& type, const void* address) = 0;
    virtual Value parkedOf(const ParkedValues& values) = 0;
    /// The orders of the value's unordered containers. Only a save has any.
    virtual Value ordersIn(const TypePtr& type, const void* address) = 0;
    /// The value with its type and its details.
    virtual Value entryOf(ValueKey key) = 0;
    /// Names rows whose values mean nothing. They have to last as long as the writer.
    virtual void leaveOut(ArchetypeIndex archetype, std::span<const Row> rows) = 0;

protected:
    /// Each key that was put. The value is null if the key is to be left out.
    Value::Object takeKeys() { return std::move(root_); }

private:
    const Storage* storage_;
    Purpose purpose_;
    Value::Object root_;
};

/// Reads what a StateWriter wrote, and runs no plugin's code. A mistake fails the Node's Reading,
/// and the result is then a default.
class StateReader {
public:
    /// `rowBudget` is as for a StorageBuilder.
    StateReader(Storage& storage, std::size_t rowBudget)
        : storage_(&storage), builder_(storage, rowBudget) {}
    virtual ~StateReader() = default;

    Storage& storage() const { return *storage_; }
    StorageBuilder& builder() { return builder_; }

    /// For an actor that has to exist.
    GraftActor actorOf(Node handle) const;
    static std::vector<Row> readRows(Node numbers);
    static std::vector<GraftActor> readHandles(Node numbers);
    /// `readHandles` without the handles of actors that the save does not have.
    std::vector<GraftActor> readActors(Node numbers) const;

    virtual TypeIndex typeOf(Node name) const = 0;
    /// `typeOf` for a type that the save may lack.
    virtual std::optional<TypeIndex> findType(std::string_view name) const = 0;
    /// `typeOf` for a type that is to have values.
    virtual ArchetypeEntry::Component memberOf(Node place, std::string_view name) const = 0;
    virtual ArchetypeIndex archetypeAt(Node position) const = 0;
    virtual std::vector<std::string> namesIn(Node list) const = 0;
    virtual void readValueInto(Node value, DenseRows& rows) const = 0;
    virtual ParkedValues readParked(Node list) const = 0;
    /// Gives a value of a stored type what `ordersIn` wrote.
    static void readOrders(Node orders, const Type& type, void* value);
    /// `actor` is zero, unless the value is the data of that actor's script.
    virtual std::optional<ValueKey> readEntry(Node entry, GraftActor actor = 0) = 0;

private:
    Storage* storage_;
    StorageBuilder builder_;
};

/// Sets a member, unless the value is false, zero or empty.
void setIfAny(Value& object, std::string_view key, Value value);

/// The name of an enum's value, and the position of the node's text among `names`.
template <class Choice>
Value choiceOf(std::span<const std::string_view> names, Choice choice) {
    return std::string(names[static_cast<std::size_t>(choice)]);
}
std::size_t readChoice(Node node, std::span<const std::string_view> names);

/// The same on every machine. The order of an object's members plays no part.
std::uint64_t digestOf(const Value& value);

}  // namespace graft::host
