// The console's commands that run frames, or put the World at another time.
#pragma once

#include "console/commands.hpp"

namespace graft::sandbox {

std::span<const Command> timeCommands();

}  // namespace graft::sandbox
