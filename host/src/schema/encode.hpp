#pragma once

#include "schema/type.hpp"

#include <graft/host/value.hpp>

namespace graft::host {

/// The neutral form of the value at `address`. Transient members are left out and maps are sorted,
/// so equal values give equal results.
Value encode(const Type& type, const void* address);

}  // namespace graft::host
