#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// The commands that ask about the history, and change nothing.
std::span<const BuiltInCommand> pastCommands();

}  // namespace graft::tools
