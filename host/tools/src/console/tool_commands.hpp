// The commands for builds, the profile and scene files.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

std::span<const BuiltInCommand> toolCommands();

}  // namespace graft::tools
