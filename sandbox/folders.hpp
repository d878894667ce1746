#pragma once

#include "options.hpp"

namespace graft::sandbox {

/// Adds where a game finds its assets, and the standard plugins that came with this program.
host::RuntimeOptions withFolders(const GameOptions& game, host::RuntimeOptions options);

}  // namespace graft::sandbox
