// The Transients in the values whose code belongs to one plugin.
#pragma once

#include "storage/storage.hpp"

namespace graft::host {

/// Whether the World has a table or a swarm for such values.
bool hasTransients(const Storage& storage, PluginRank owner);

/// Gives the values new Transients. It goes on after a failure, and gives the last.
Status renewTransients(const Storage& storage, PluginRank owner);

}  // namespace graft::host
