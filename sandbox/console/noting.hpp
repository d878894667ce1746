// What each command that edits leaves for `savescene` and for Play.
#pragma once

#include "commands.hpp"

namespace graft::sandbox {

/// Runs a command in Edit, and notes its success.
Reply runAndNote(Game& game, const Command& command, const Arguments& arguments);

}  // namespace graft::sandbox
