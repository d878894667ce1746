#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// The commands that load, unload and resume plugins, and report the results.
std::span<const BuiltInCommand> pluginCommands();

}  // namespace graft::tools
