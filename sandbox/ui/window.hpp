#pragma once

#include "game/display.hpp"
#include "game/game.hpp"
#include "ui/log_buffer.hpp"

#include <memory>

namespace graft::sandbox {

enum class Placement { onScreen, offScreen };

/// An error's message says why there can be none, such as "there is no display".
host::Result<std::unique_ptr<Display>> openWindow(Game& game, LogBuffer& log, Placement placement);

}  // namespace graft::sandbox
