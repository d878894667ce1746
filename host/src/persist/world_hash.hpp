#pragma once

#include "dispatch/dispatcher.hpp"

#include <cstdint>

namespace graft::host {

/// A digest of a World's state: its clock, actors, values, parked data and queues. It goes by
/// names, so layouts, padding, the order of fields and transient members play no part.
///
/// Of what a save holds it leaves out only what describes the code or the machine (plugins, hooks,
/// the paths of scenes), what is not promised (rows, and the numbers of future handles, timers and
/// slots), and statistics. So what has come and gone leaves no trace in it.
std::uint64_t hashWorld(Dispatcher& world);

}  // namespace graft::host
