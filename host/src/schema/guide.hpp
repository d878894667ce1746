#pragma once

#include "schema/lineage.hpp"

#include <graft/host/value.hpp>

#include <optional>
#include <string>
#include <vector>

namespace graft::host {

/// What a migration has to know about one place in a value, and a neutral value does not say.
struct Guide {
    /// A field that has moved into or out of a nested struct.
    struct Move {
        FieldChain from;
        /// As if it were a field of the struct itself.
        Field to;
        /// Of its own guide among `parts`, after those of the fields.
        std::size_t slot;
    };

    /// Null where there is nothing to know, here or below.
    const Guide* part(std::size_t slot) const {
        return slot < parts.size() ? &parts[slot] : nullptr;
    }

    /// For a tunable field whose default has changed: a value that equals this gives way.
    std::optional<Value> oldDefault;
    /// For a struct whose version has changed: the one that stored it.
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
    /// For a struct in the key of a map: the fields that it has lost. They cannot be parked, since
    /// keys that differ only in them would become one.
    std::vector<std::string> lostFromKey;
    std::vector<Move> moves;
    /// By the fields or alternatives of the new type, or the places of an array. A list has one for
    /// all elements, and a map one for its values and one for its keys.
    std::vector<Guide> parts;
};

/// A type, and its default in some place. A null default means the type's own.
struct Placed {
    const Type& type;
    const Value* defaults = nullptr;
};

/// Strips codecs and optionals. An empty optional, once filled, holds its element's own default.
Placed unwrap(Placed placed);

/// For a struct or a variant: what lies at the end of `chain`.
Placed placeOf(const FieldChain& chain, Placed whole);

/// Only an array's elements have defaults by their place.
Placed elementAt(Placed container, std::size_t index);

/// A guide refers to both types. `retuned` gains the paths of tunable fields whose defaults differ.
Guide makeGuide(Placed from, Placed to, std::vector<std::string>& retuned);

/// The same for one field of a struct.
Guide makeGuide(Placed from, const Field& field, const Value* defaults);

}  // namespace graft::host
