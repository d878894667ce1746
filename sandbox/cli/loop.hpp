// The main loops of a run.
#pragma once

#include "cli/display.hpp"
#include "cli/options.hpp"
#include "cli/status_line.hpp"

#include <graft/tools/tools.hpp>

namespace graft::sandbox {

struct Game {
    host::Runtime& runtime;
    tools::Tools& tools;
    const RunOptions& options;
};

/// Each returns false if a plugin faulted, or a replay went wrong.
bool playHeadless(const Game& game, StatusLine& status);
bool playInWindow(const Game& game, Display& display);

/// Frames run only on the command `step`.
void answerConsole(const Game& game);

}  // namespace graft::sandbox
