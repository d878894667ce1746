// For a type whose former name was declared late: moving what is parked under that name to the
// type.
#pragma once

#include "world/findings.hpp"
#include "world/pools.hpp"
#include "world/prefabs.hpp"
#include "world/storage.hpp"

namespace graft::host {

/// Before the commit: converts each value and throws the result away. It fails if the new code
/// does. A value that does not fit is no failure.
Status rehearseReclaim(const Storage& storage, const Catalog& next, Catalog::LateRename rename);

/// After it: moves components, scripts, the resource and the values of pools and prefabs, over what
/// the type holds. What does not fit stays parked, whole. Returns whether anything moved.
bool reclaim(Storage& storage, Pools& pools, Prefabs& prefabs, Catalog::LateRename rename,
             Findings& findings);

}  // namespace graft::host
