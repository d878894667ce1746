#pragma once

#include "commands.hpp"

namespace graft::sandbox {

/// Those that load, unload and wake plugins, and tell what came of that.
std::span<const Command> pluginCommands();

}  // namespace graft::sandbox
