// What a type's values are made of, for tools that show or edit them.
#pragma once
#include <graft/hide_macros.h>

#include <graft/host/value.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace graft::host {

/// Describes neutral Values. A type with a Codec has the schema of its encoded form.
struct Schema {
    enum class Kind {
        boolean,
        signedInteger,
        unsignedInteger,
        real,
        actor,
        string,
        enumeration,
        flags,
        structure,
        variant,
        array,
        list,
        optional,
        map,
        /// It has no Value.
        transient
    };

    struct Range {
        double minimum = 0;
        double maximum = 0;

        bool operator==(const Range&) const = default;
    };

    /// The part at that position, with its own parts even if it `repeats`.
    const Schema& part(std::size_t index) const {
        return parts[index].repeats ? parts[index].repeats() : parts[index];
    }
    /// Those of a container; see `part`.
    const Schema& key() const { return part(0); }
    const Schema& element() const { return part(parts.size() - 1); }

    Kind kind = Kind::structure;
    /// Such as "float", "game.Item" or "list<game.Item>".
    std::string name{};
    /// The bytes of a number.
    std::uint32_t size = 0;
    /// The names of a struct's fields, a variant's alternatives, or the members of an enum or
    /// flags.
    std::vector<std::string> names{};
    /// The types of the fields or alternatives; a container's element; a map's key and value.
    std::vector<Schema> parts{};
    /// The value that a new instance has.
    Value defaults{};
    /// The former names of the field that this schema describes, or at the top those of the type.
    std::vector<std::string> formerNames{};
    /// Whether it has a `decode` hook, so that a scene may spell it in a form of its own.
    bool decodesItself = false;
    /// What plugins have said of the field that this schema describes. A duration has its unit.
    std::string description{};
    std::string unit{};
    std::optional<Range> range{};
    /// A number that may also be given as a text such as "2 s".
    bool isDuration = false;
    /// A struct that may also be given as a list of its fields, such as a pair.
    bool isTuple = false;
    /// A list whose elements all differ.
    bool isSet = false;
    /// A map whose keys may repeat. Its value is always a list of pairs.
    bool isMultimap = false;
    /// A variant of the subclasses that the loaded plugins have added to a base.
    bool isPolymorphic = false;
    /// Set where a type may hold itself, so that `parts` would never end. Such a schema has no
    /// `names` and no `parts`, and this gives one that has. That lasts as long as this one.
    std::function<const Schema&()> repeats{};
};

}  // namespace graft::host

#include <graft/restore_macros.h>
