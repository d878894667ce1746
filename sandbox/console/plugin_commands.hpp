#pragma once

#include "console/commands.hpp"

namespace graft::sandbox {

/// The commands that load, unload and resume plugins, and report the results.
std::span<const Command> pluginCommands();

}  // namespace graft::sandbox
