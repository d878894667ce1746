#pragma once

#include "world/findings.hpp"
#include "world/storage.hpp"

namespace graft::host {

/// For a type whose former name was declared late: moves the components, scripts and resource that
/// are parked under that name to the type, over what it holds. What cannot be moved stays parked,
/// so this can follow the commit. Returns whether anything moved.
bool reclaim(Storage& storage, Catalog::LateRename rename, Findings& findings);

}  // namespace graft::host
