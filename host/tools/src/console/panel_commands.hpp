#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// The queries that panels draw from.
std::span<const BuiltInCommand> panelCommands();

}  // namespace graft::tools
