// Copies a value whose plugin cannot, such as one that holds a std::unique_ptr. Each container and
// each object is made anew by its own code, and Transients are left alone.
#pragma once

#include "types/type.hpp"

namespace graft::host {

/// As `copyValue` and `assignValue`, for a type that `isCopiedByParts`.
[[nodiscard]] bool copyByParts(const Type& type, void* target, const void* source);
[[nodiscard]] bool assignByParts(const Type& type, void* target, const void* source);

}  // namespace graft::host
