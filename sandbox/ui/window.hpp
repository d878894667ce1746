#pragma once

#include "cli/display.hpp"
#include "cli/options.hpp"

#include <graft/tools/tools.hpp>

#include <memory>

namespace graft::sandbox {

enum class Placement { onScreen, offScreen };

/// A game in this process. The window is its engine too: it gives it input, and plays its sounds.
struct LocalGame {
    tools::Tools* tools = nullptr;
    bool playsEdit = false;
};

struct WindowSetup {
    WindowOptions options;
    Placement placement = Placement::onScreen;
    /// Empty for a game that the window is attached to.
    std::optional<LocalGame> local{};
    /// For the window's own messages.
    host::LogSink log{};
    /// Whether images and sounds are read again when they are saved.
    bool followsFiles = true;
    /// Whether the command `window` says where the controls are.
    bool marksControls = false;
};

/// An error's message says why there can be none, such as "there is no display".
host::Result<std::unique_ptr<Display>> openWindow(std::unique_ptr<tools::Channel> channel,
                                                  const WindowSetup& setup);

}  // namespace graft::sandbox
