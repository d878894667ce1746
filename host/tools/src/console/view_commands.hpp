#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// The queries that a viewport draws from.
std::span<const BuiltInCommand> viewCommands();

}  // namespace graft::tools
