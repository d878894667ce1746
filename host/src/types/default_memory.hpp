#pragma once

#include <memory_resource>

namespace graft::host {

/// Where a World's storage comes from.
using Memory = std::pmr::memory_resource;

/// The global heap. It is never destroyed, so a Runtime may be a static object.
Memory& defaultMemory();

}  // namespace graft::host
