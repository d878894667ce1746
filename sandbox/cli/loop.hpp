// The main loops, which run frames without `step` commands.
#pragma once

#include "game/game.hpp"
#include "game/status_line.hpp"

namespace graft::sandbox {

/// Each returns false if a plugin faulted, or a replay went wrong.
bool playHeadless(Game& game, StatusLine& status, const host::LogSink& log);
bool playInWindow(Game& game, const host::LogSink& log);

}  // namespace graft::sandbox
