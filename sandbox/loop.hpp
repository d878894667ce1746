// Running frames by themselves.
#pragma once

#include "game.hpp"
#include "status_line.hpp"

namespace graft::sandbox {

/// Each gives false if a plugin faulted, or a replay went wrong.
bool playHeadless(Game& game, StatusLine& status, const host::LogSink& log);
bool playInWindow(Game& game, const host::LogSink& log);

}  // namespace graft::sandbox
