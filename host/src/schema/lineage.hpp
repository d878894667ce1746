// Which part of an earlier build's type each part of a later one descends from.
#pragma once

#include "schema/type.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace graft::host {

/// The field of `from` whose data belongs in `field` of `to`, or null. It has the same name, or
/// either declares the other's as a former one: going back to an older build takes a rename back.
///
/// The same for the alternatives of variants. They are named by their types, so one that is no
/// struct may also have been retyped in its place.
const Field* sourceOf(const Field& field, const Type& to, const Type& from);

/// The reverse: the field of `to` that takes the data of `field` of `from`, or null.
const Field* heirOf(const Field& field, const Type& from, const Type& to);

/// The same for a member of an enum.
const EnumMember* heirOf(const EnumMember& member, const Type& to);

/// The value of an enum or of flags, with each member under the name that `to` has for it.
Value withMembersRenamed(const Type& from, const Type& to, const Value& value);

/// Each is a field of the struct that the one before it holds.
using FieldChain = std::vector<const Field*>;

/// The stored fields that `path` names in a struct, through structs, codecs and optionals. It is
/// empty if there is no such field.
FieldChain chainOf(const Type& type, std::span<const std::string> path);

FieldPath namesOf(const FieldChain& chain);

/// Whether it leads to a field through structs alone.
bool isDirect(const FieldChain& chain);

/// For a direct chain: its last field, as if it were one of the outermost struct.
Field flattened(const FieldChain& chain);

/// Where the data of one field of a struct, or of a struct in it, goes.
struct Descent {
    FieldChain from;
    FieldChain to;
};

/// Whether the type says where that former field has gone, to whatever field.
bool tellsOf(const Type& type, const FieldMove& move);

/// The moves within the struct that lie between the two builds. Going back takes a move back.
std::vector<Descent> movesBetween(const Type& from, const Type& to);

/// The structs or variants that two types hold within their containers, but not as keys. Both are
/// null unless the values of one convert to those of the other.
std::pair<const Type*, const Type*> recordsWithin(const Type& from, const Type& to);

/// One step of the way that a field at any depth has taken between two builds.
struct Hop : Descent {
    /// The structs or variants in which the chains begin.
    const Type* fromOwner = nullptr;
    const Type* toOwner = nullptr;
};
using Route = std::vector<Hop>;

/// It is empty if `to` has no place for what `from` has at `path`.
Route routeOf(const Type& from, std::span<const std::string> path, const Type& to);

/// The fields of a type, at any depth, that leave their place.
struct Departures {
    struct Move {
        FieldPath from;
        FieldPath to;
        /// How many names of `from` lead to the struct that says so.
        std::size_t depth = 0;
    };

    /// Those that have no new place. What has moved out of such a struct is no part of it.
    std::vector<FieldPath> lost;
    std::vector<Move> moved;

    /// The paths of both.
    std::vector<FieldPath> all() const;
};
Departures departuresOf(const Type& from, const Type& to);

/// Whether `path` begins with `prefix`, or equals it.
inline bool startsWith(std::span<const std::string> path, std::span<const std::string> prefix) {
    return prefix.size() <= path.size() && std::ranges::equal(path.first(prefix.size()), prefix);
}

/// As reports spell it: "items.charges". The names of alternatives are left out.
std::string dottedPath(const Type& type, std::span<const std::string> path);

/// The type without the codecs and optionals around it, which neutral values do not show.
const Type& coreOf(const Type& type);

inline bool isSequence(const Type& type) {
    return type.kind == Kind::array || type.kind == Kind::list;
}

/// Also while it is parked.
inline bool isStruct(const Type& type) {
    return type.kind == Kind::structure || type.kind == Kind::boxed;
}

}  // namespace graft::host
