// What a type's values are made of, for tools that show or edit them.
#pragma once

#include <graft/host/value.hpp>

#include <cstdint>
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
    /// The former names of the field that this schema describes.
    std::vector<std::string> formerNames{};
    /// Whether it has a `decode` hook, so that a scene may spell it in a form of its own.
    bool decodesItself = false;
};

}  // namespace graft::host
