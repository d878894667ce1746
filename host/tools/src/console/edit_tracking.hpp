// Tracks the edits that commands make, for `savescene` and for Play.
#pragma once

#include "console/commands.hpp"

namespace graft::tools {

/// Runs a command in Edit, and adds its edit if it succeeds.
Reply runAndTrack(Game& game, const BuiltInCommand& command, const Invocation& arguments);

}  // namespace graft::tools
