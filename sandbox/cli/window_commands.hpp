// The commands that concern the window, and not the game.
#pragma once

#include "cli/display.hpp"

#include <graft/tools/command.hpp>

#include <functional>
#include <span>

namespace graft::sandbox {

/// Runs a line in the game, and waits for its reply.
using AskGame = std::function<tools::Reply(const std::string& line)>;

struct WindowCommand {
    /// It has at most one argument.
    std::string_view usage;
    tools::Reply (*act)(Display& display, const AskGame& ask, const std::string& word);

    /// `display` is null if there is no window.
    tools::Reply run(Display* display, const AskGame& ask, const std::string& word) const;
};

std::span<const WindowCommand> windowCommands();

/// Fails if the picture would replace one of the game's files.
host::Status writeScreenshot(Display& display, const AskGame& ask,
                             const std::filesystem::path& file);

}  // namespace graft::sandbox
