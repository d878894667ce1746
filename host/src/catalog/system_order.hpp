#pragma once

#include "catalog/catalog.hpp"
#include "catalog/link_scope.hpp"
#include "catalog/load_order.hpp"
#include "catalog/refusal.hpp"

#include <vector>

namespace graft::host {

/// Sorts `systems`, which are in the order of their plugins and declarations, into the order of a
/// frame. A system moves only to come before one that has to follow it.
OptionalRefusal orderSystems(const Descriptions& plugins, std::vector<SystemEntry>& systems);

/// If the plugins declare and order the same systems as those of `previous`: its systems, as they
/// are in the new builds. Otherwise nothing. The entries' states are left as they were.
std::optional<std::vector<SystemEntry>> carryOverSystems(const Catalog& previous,
                                                         const Descriptions& plugins,
                                                         const LinkScope& scope);

}  // namespace graft::host
