#pragma once

#include "types/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

namespace graft::host {

/// The neutral form of the value at `address`. Transient members are left out, and maps and
/// unordered sets are sorted, so equal values give equal results. It fails if the plugin's code
/// throws or crashes, if an object is of an unknown class, or if the value nests too deep.
Result<Value> encode(const Type& type, const void* address);

}  // namespace graft::host
