#pragma once

#include <graft/host/result.hpp>

namespace graft::host {

class WorldState;

/// Runs one frame of a World. It fails, after finishing the frame, if a plugin faulted in it or
/// memory ran out.
Status stepWorld(WorldState& world, double dt);

}  // namespace graft::host
