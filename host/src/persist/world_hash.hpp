#pragma once

#include "dispatch/dispatcher.hpp"

#include <cstdint>

namespace graft::host {

/// A digest of a World's state: its clock, actors, values, parked data and queues. It goes by
/// names, so layouts, padding, the order of fields and transient members play no part.
/// It has all that a save holds, except what describes the code or the machine (plugins, hooks and
/// the paths of scenes), the rows of actors, whose order is not promised, and mere statistics.
std::uint64_t hashWorld(Dispatcher& world);

}  // namespace graft::host
