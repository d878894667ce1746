// What the host requires of a described type, and what it works out from the type's parts.
#pragma once

#include "types/type.hpp"

namespace graft::host {

/// A part counts once for each use, because a walk over the type visits it that often.
inline constexpr std::size_t mostParts = std::size_t{1} << 20U;

Status checkExtent(const Type& type);

/// For a field that is about to be added to the struct.
Status checkPlacement(const Type& type, const Field& field);

/// Works out whether the type is plain, and checks that it has the functions that it then needs.
Status checkOperations(Type& type);

/// Gives the type each trait that one of its parts or its target has. True if it has gained any.
bool deriveTraits(Type& type);

}  // namespace graft::host
