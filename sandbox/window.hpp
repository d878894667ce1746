#pragma once

#include "display.hpp"
#include "game.hpp"
#include "log_book.hpp"

#include <memory>

namespace graft::sandbox {

enum class Placement { onScreen, offScreen };

/// An error's message says why there can be none, such as "there is no display".
host::Result<std::unique_ptr<Display>> openWindow(Game& game, LogBook& log, Placement placement);

}  // namespace graft::sandbox
