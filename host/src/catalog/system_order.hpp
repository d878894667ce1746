#pragma once

#include "catalog/catalog.hpp"
#include "catalog/load_order.hpp"
#include "catalog/refusal.hpp"

#include <vector>

namespace graft::host {

/// Sorts `systems`, which are in the order of their plugins and declarations, into the order of a
/// frame. A system moves only to come before one that has to follow it.
OptionalRefusal orderSystems(const Descriptions& plugins, std::vector<SystemEntry>& systems);

}  // namespace graft::host
