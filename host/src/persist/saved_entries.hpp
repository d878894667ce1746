// What scenes have parked, as a save holds it.
#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/node.hpp"

namespace graft::host {

/// Null if nothing is parked.
Value writeParkedEntries(const Prefabs& prefabs);

/// For a World that has its actors and prefabs.
void readParkedEntries(Dispatcher& world, Node saved);

}  // namespace graft::host
