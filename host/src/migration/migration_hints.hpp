#pragma once

#include "types/field_mapping.hpp"

#include <graft/host/value.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace graft::host {

/// What a migration has to know about one place in a value, and a neutral value does not say.
struct MigrationHints {
    /// A field that has moved into or out of a nested struct.
    struct Move {
        FieldChain from;
        /// As if it were a field of the struct itself.
        Field to;
        /// The position of its hints in `parts`, after the hints of the fields.
        std::size_t slot;
    };

    /// Null where there is nothing to know, here or below.
    const MigrationHints* part(std::size_t slot) const {
        if (slot < parts.size() && parts[slot].complete) {
            std::exchange(parts[slot].complete, nullptr)(parts[slot]);
        }
        return slot < parts.size() ? &parts[slot] : nullptr;
    }

    /// For a tunable field: its old default, if changed. A value equal to it takes the new default.
    std::optional<Value> oldDefault;
    /// For a struct whose version has changed: the old version.
    std::uint32_t storedVersion = 0;
    /// For a struct: something else was stored here, whose keys are not fields.
    bool wasNoStruct = false;
    /// For an array that has shrunk: its old default. Elements that still equal it may go.
    std::optional<Value> oldElements;
    /// For a field or an alternative: its name before, if that was another.
    std::string storedName;
    /// For a field: what was stored under its name belongs elsewhere.
    bool isNew = false;
    /// For an enum whose members have other names now: the type that stored it.
    const Type* storedEnum = nullptr;
    /// For a duration: its unit before, if that was another.
    Period storedPeriod;
    /// For a polymorphic pointer: the stored classes that no plugin has now. They are parked.
    std::vector<std::string> lostClasses;
    /// For a struct in the key of a map: the fields that it has lost. They cannot be parked, since
    /// keys that differ only in them would become one.
    std::vector<std::string> lostFromKey;
    std::vector<Move> moves;
    /// By the slots of the new type, or the places of an array.
    mutable std::vector<MigrationHints> parts;
    /// Where a type holds itself, the hints are worked out only once a value gets there.
    std::function<void(MigrationHints&)> complete;
};

/// A type, and its default in some place. A null default means the type's own.
struct TypeAndDefault {
    const Type& type;
    const Value* defaults = nullptr;
};

/// Strips codecs and optionals. An empty optional, once filled, holds its element's own default.
TypeAndDefault unwrap(TypeAndDefault typed);

/// For a struct or a choice: what lies at the end of `chain`.
TypeAndDefault placeOf(std::span<const Field* const> chain, TypeAndDefault whole);

/// Only an array's elements have defaults by their place.
TypeAndDefault elementAt(TypeAndDefault container, std::size_t index);

/// The hints refer to both types. `retuned` gains the paths of tunable fields whose defaults
/// differ.
MigrationHints makeHints(TypeAndDefault from, TypeAndDefault to, std::vector<std::string>& retuned);

/// The hints for one field of a struct.
MigrationHints makeHints(TypeAndDefault from, const Field& field, const Value* defaults);

}  // namespace graft::host
