#pragma once
#include <graft/hide_macros.h>

#include <cstdint>

namespace graft::host {

/// What the engine allows scripts. A scene or a save may ask for less, and never gets more.
struct ScriptLimits {
    /// For one call of a hook.
    std::uint32_t instructions = 5'000'000;
    /// For the variables of a World's scripts, and again for what they add to the World.
    std::uint32_t mebibytes = 64;
    /// Of processor time, for one call.
    double seconds = 10;
};

}  // namespace graft::host

#include <graft/restore_macros.h>
