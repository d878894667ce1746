// Which element of a container is which, after a game has gone on with it while a field was parked.
#pragma once

#include "schema/type.hpp"

#include <optional>
#include <vector>

namespace graft::host {

struct TypedValue {
    const Type& type;
    const Value& value;
};

/// For each element or entry of `before`, the position of the same one in `now`, where that can be
/// told. Both are lists or arrays, or both are maps. `parked` is the field in the type of `before`
/// that is to return, and which therefore tells nothing.
std::vector<std::optional<std::size_t>> matchElements(TypedValue before, TypedValue now,
                                                      const Field& parked);

/// Whether two structs say that they are different things, as the items in a hand may be.
bool haveOtherIds(TypedValue before, TypedValue now, const Field& parked);

/// Whether a field of that name says which thing its struct is.
inline bool isId(const Field& field) {
    return field.name == "id" || field.name == "key";
}

}  // namespace graft::host
