// Maps the fields of one build's type to the fields of another build's type.
#pragma once

#include "types/type.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <vector>

namespace graft::host {

/// The field of `from` whose data belongs in `field` of `to`, or null. The two have one name, or
/// either lists the other's name as a former name. So going back to an older build undoes a rename.
///
/// It also maps the alternatives of choices. An alternative is named by its type, so if it is not a
/// struct, it may also match by its position.
const Field* sourceOf(const Field& field, const Type& to, const Type& from);

/// The reverse: the field of `to` that takes the data of `field` of `from`, or null.
const Field* successorOf(const Field& field, const Type& from, const Type& to);

/// The member of the enum `to` that replaces `member`, or null.
const EnumMember* successorOf(const EnumMember& member, const Type& to);

/// The value of an enum or of flags, with each member under the name that `to` has for it.
Value withMembersRenamed(const Type& from, const Type& to, const Value& value);

/// A path of fields. Each field belongs to the struct that the previous field holds.
using FieldChain = std::vector<const Field*>;

/// The stored fields that `path` names in a struct, through structs, codecs and optionals. It is
/// empty if there is no such field.
FieldChain chainOf(const Type& type, std::span<const std::string> path);

FieldPath namesOf(const FieldChain& chain);

/// Whether it leads to a field through structs alone.
bool isDirect(const FieldChain& chain);

/// The last field of a direct chain, with a name and an offset relative to the outermost struct.
Field flattened(const FieldChain& chain);

/// Where the data of one field of a struct, or of a struct in it, goes.
struct FieldMapping {
    FieldChain from;
    FieldChain to;
};

/// Whether the type declares a move from the former place of `move`, to any field.
bool declaresMove(const Type& type, const FieldMove& move);

/// The moves within the struct between two builds. Going to an older build reverses a move.
std::vector<FieldMapping> movesBetween(const Type& from, const Type& to);

/// The structs or choices that two types hold within their containers, but not as keys. Both are
/// null unless the values of `from` convert to values of `to`.
std::pair<const Type*, const Type*> recordsWithin(const Type& from, const Type& to);

/// One step of the way that a field at any depth has taken between two builds.
struct Hop : FieldMapping {
    /// The structs or choices in which the chains begin.
    const Type* fromOwner = nullptr;
    const Type* toOwner = nullptr;
};
using Route = std::vector<Hop>;

/// It is empty if `to` has no place for what `from` has at `path`.
Route routeOf(const Type& from, std::span<const std::string> path, const Type& to);

/// The fields of a type, at any depth, that leave their place.
struct DisplacedFields {
    struct Move {
        FieldPath from;
        FieldPath to;
        /// How many names of `from` lead to the struct that declares the move.
        std::size_t depth = 0;
    };

    /// The fields that have no new place. What has moved out of such a struct is no part of it.
    std::vector<FieldPath> lost;
    std::vector<Move> moved;
};

/// The paths at which one value holds the target of a reference. A type that holds itself has paths
/// without end, and these are the ones that matter for the value.
using Reach = std::set<FieldPath>;
Reach reachOf(const Type& type, const Value& value);

/// A subclass counts as a field of its family. Without a `reach`, a field of a type that holds
/// itself is given by only one of its paths.
DisplacedFields displacedFields(const Type& from, const Type& to, const Reach* reach = nullptr);

/// Whether `path` begins with `prefix`, or equals it.
inline bool startsWith(std::span<const std::string> path, std::span<const std::string> prefix) {
    return prefix.size() <= path.size() && std::ranges::equal(path.first(prefix.size()), prefix);
}

/// As reports spell it: "items.charges". Alternatives are left out, unless one is last.
std::string dottedPath(const Type& type, std::span<const std::string> path);

/// The type without the codecs, references and optionals around it, which neutral values do not
/// show.
const Type& coreOf(const Type& type);

}  // namespace graft::host
