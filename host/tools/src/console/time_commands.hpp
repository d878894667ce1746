// The console's commands that run frames, or put the World at another time.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

std::span<const BuiltInCommand> timeCommands();

}  // namespace graft::tools
