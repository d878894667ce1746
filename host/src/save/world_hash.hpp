#pragma once

#include "storage/storage.hpp"

#include <cstdint>

namespace graft::host {

/// A digest of a World's state: its clock, actors, values, parked data and queues. It goes by
/// names, so layouts, padding, the order of fields and transient members play no part.
///
/// It is made from what a save holds, and each kind of state marks what to leave out. That is only
/// what describes the code or the machine (plugins, hooks, the paths of scenes), what is not
/// promised (rows, and the numbers of future handles, timers and slots), and statistics. So what
/// has come and gone leaves no trace in it.
std::uint64_t hashWorld(const Storage& storage, const StateKinds& kinds);

}  // namespace graft::host
