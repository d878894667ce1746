#pragma once

#include "cli/options.hpp"

namespace graft::sandbox {

/// The folder above this program's. The build tree has the same shape as an installation.
std::filesystem::path installation();

/// Adds where a game finds its assets, and the standard plugins that came with this program.
host::RuntimeOptions withFolders(const GameOptions& game, host::RuntimeOptions options);

/// The message for directories without plugins.
std::string noPluginsFound();

}  // namespace graft::sandbox
