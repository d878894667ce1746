#pragma once

#include "console/commands.hpp"

#include <array>

namespace graft::sandbox {

/// The words for OP, in the order of `host::Relation`.
inline constexpr std::array<const char*, 6> relationWords{"==", "!=", "<", "<=", ">", ">="};

/// The commands that ask about the history, and change nothing.
std::span<const Command> pastCommands();

}  // namespace graft::sandbox
