#pragma once

#include "save/restoration.hpp"

#include <graft/host/history.hpp>

namespace graft::host {

/// The first field in which a restored World differs from one whose orders have been shuffled. It
/// does not count which new actor got which handle, the order of a swarm's rows, or what waits.
std::optional<Difference> compareShuffled(const Restoration& first, const Storage& second);

}  // namespace graft::host
