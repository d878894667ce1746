// The commands for laying out a level.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

std::span<const BuiltInCommand> layoutCommands();

}  // namespace graft::tools
