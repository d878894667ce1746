// Matches the elements of a parked container with the live ones, which the game may have changed.
#pragma once

#include "types/type.hpp"

#include <optional>
#include <vector>

namespace graft::host {

struct TypedValue {
    const Type& type;
    const Value& value;
};

/// For each element or entry of `before`, its position in `now`, if that is certain. Both are lists
/// or arrays, or both are maps. `parked` is the field in the type of `before` that is to return. It
/// is not compared.
std::vector<std::optional<std::size_t>> matchElements(TypedValue before, TypedValue now,
                                                      const Field& parked);

/// Whether two structs have different ids, as when a hand holds another item than before.
bool haveOtherIds(TypedValue before, TypedValue now, const Field& parked);

/// Whether the field's name marks it as the id of its struct.
inline bool isId(const Field& field) {
    return field.name == "id" || field.name == "key";
}

}  // namespace graft::host
