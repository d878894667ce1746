// The commands for laying out a level.
#pragma once

#include "console/commands.hpp"

namespace graft::sandbox {

std::span<const Command> layoutCommands();

}  // namespace graft::sandbox
