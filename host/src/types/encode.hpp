#pragma once

#include "types/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

namespace graft::host {

/// The neutral form of the value at `address`. Transient members are left out and maps are sorted,
/// so equal values give equal results. It fails only if the plugin's code throws or crashes.
Result<Value> encode(const Type& type, const void* address);

}  // namespace graft::host
