// The commands for builds, the profile, scene files and the window.
#pragma once

#include "console/commands.hpp"

namespace graft::sandbox {

std::span<const Command> toolCommands();

}  // namespace graft::sandbox
