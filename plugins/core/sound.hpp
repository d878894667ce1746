#pragma once

#include <graft/graft.hpp>

namespace graft::core {

/// Declares Music, and the resource, service and system behind `playSound`.
void describeSound(Plugin& plugin);

}  // namespace graft::core
