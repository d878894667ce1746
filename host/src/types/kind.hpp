// The kinds of types. Code that only has to reach the parts of a type or a value goes by the kind's
// row in `kindTraits`, so a new kind that has the shape of an old one needs little more than a row.
#pragma once

#include <graft/host/schema.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace graft::host {

enum class Kind : std::uint8_t {
    boolean,
    signedInteger,
    unsignedInteger,
    real,
    actor,
    // From here to `codec`, in the order of GraftKind.
    structure,
    enumeration,
    flags,
    array,
    string,
    list,
    optional,
    variant,
    map,
    transient,
    codec,
    /// A struct that is stored as a Value, because the code that knew its containers is gone.
    boxed,
    /// Stands for its `target`. A type holds itself only through one, so a walk over parts ends.
    reference
};

/// Which children a value has.
enum class Shape : std::uint8_t {
    leaf,      ///< None.
    fields,    ///< One for each of the type's `fields`.
    choice,    ///< One, for one of the type's `fields`.
    sequence,  ///< A run of `element`s.
    optional,  ///< One `element`, or none.
    map,       ///< Pairs of a `key` and an `element`.
    codec      ///< One `element`, which stands for the value.
};

struct KindTraits {
    /// Its name in messages and saves. Empty if each type of the kind has a name of its own.
    std::string_view word;
    Shape shape;
    /// Only the plugin's accessor functions can reach what a value holds.
    bool hasAccessors;
    Schema::Kind publicKind;
};

/// By Kind.
inline constexpr auto kindTraits = std::to_array<KindTraits>({
    {"", Shape::leaf, false, Schema::Kind::boolean},
    {"", Shape::leaf, false, Schema::Kind::signedInteger},
    {"", Shape::leaf, false, Schema::Kind::unsignedInteger},
    {"", Shape::leaf, false, Schema::Kind::real},
    {"", Shape::leaf, false, Schema::Kind::actor},
    {"struct", Shape::fields, false, Schema::Kind::structure},
    {"enum", Shape::leaf, false, Schema::Kind::enumeration},
    {"flags", Shape::leaf, false, Schema::Kind::flags},
    {"array", Shape::sequence, false, Schema::Kind::array},
    {"string", Shape::leaf, true, Schema::Kind::string},
    {"list", Shape::sequence, true, Schema::Kind::list},
    {"optional", Shape::optional, true, Schema::Kind::optional},
    {"variant", Shape::choice, true, Schema::Kind::variant},
    {"map", Shape::map, true, Schema::Kind::map},
    {"transient", Shape::leaf, false, Schema::Kind::transient},
    {"", Shape::codec, true, Schema::Kind::transient},
    {"", Shape::fields, false, Schema::Kind::transient},
    {"", Shape::leaf, false, Schema::Kind::transient},
});
static_assert(kindTraits.size() == static_cast<std::size_t>(Kind::reference) + 1);

}  // namespace graft::host
