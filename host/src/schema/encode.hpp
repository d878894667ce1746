#pragma once

#include "schema/type.hpp"

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

namespace graft::host {

/// The neutral form of the value at `address`. Transient members are left out and maps are sorted,
/// so equal values give equal results. It fails only if the plugin's code throws or crashes.
Result<Value> encode(const Type& type, const void* address);

/// That of a map which has these [key, value] pairs.
Value neutralMap(const Type& type, Value::List pairs);

}  // namespace graft::host
