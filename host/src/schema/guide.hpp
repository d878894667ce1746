#pragma once

#include "schema/type.hpp"

#include <graft/host/value.hpp>

#include <optional>
#include <string>
#include <vector>

namespace graft::host {

/// What a migration has to know about one place in a value, and a neutral value does not say.
struct Guide {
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
    /// By the fields or alternatives of the new type, or the places of an array. A list has one for
    /// all elements, and a map one for its values and one for its keys.
    std::vector<Guide> parts;
};

/// A type, and its default in some place. A null default means the type's own.
struct Placed {
    const Type& type;
    const Value* defaults = nullptr;
};

/// `retuned` gains the paths of tunable fields whose defaults differ.
Guide makeGuide(Placed from, Placed to, std::vector<std::string>& retuned);

/// The same for one field of a struct.
Guide makeGuide(Placed from, const Field& field, const Value* defaults);

}  // namespace graft::host
