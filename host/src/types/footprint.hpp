// How much memory values take.
#pragma once

#include "types/type.hpp"

namespace graft::host {

/// What the value's containers hold, beyond its own size. It goes by their counts.
std::size_t ownedBytes(const Type& type, const void* value);

/// Before `next` is assigned: frees the containers of `value` that will shrink. An assignment would
/// keep their capacity, which `ownedBytes` cannot see.
void freeShrinking(const Type& type, void* value, const void* next);

/// Frees all containers of a value whose fields no longer mean anything.
void freeContainers(const Type& type, void* value);

}  // namespace graft::host
