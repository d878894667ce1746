// Finding a field in a text, such as a scene, that still gives it where it was before a move.
#pragma once

#include "types/type.hpp"

#include <span>

namespace graft::host {

/// What a person has written at a path through objects, or null.
const Value* givenAt(const Value& written, std::span<const std::string> path);

/// For a move within `type`: what `written` has at the former place. Null if `written` already uses
/// the present place.
const Value* givenAtFormerPlace(const Type& type, const FieldMove& move, const Value& written);

/// Whether `written` is one of `parts`, or an object that has nothing but such values.
bool isMadeOf(const Value& written, std::span<const Value* const> parts);

}  // namespace graft::host
