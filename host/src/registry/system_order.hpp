#pragma once

#include "registry/catalog.hpp"
#include "registry/load_order.hpp"
#include "registry/refusal.hpp"

#include <vector>

namespace graft::host {

/// Sorts `systems`, which are in the order of their plugins and declarations, into the order of a
/// frame. A system moves only to come before one that has to follow it.
Objection orderSystems(const Descriptions& plugins, std::vector<SystemEntry>& systems);

}  // namespace graft::host
