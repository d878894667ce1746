#pragma once

#include "edits.hpp"

#include <graft/host/world.hpp>

namespace graft::sandbox {

/// Writes the edits into the files of the loaded scenes, forgets them, and gives those files. An
/// actor's go to its own scene, and all else to the first. A mistake changes no file.
host::Result<std::vector<std::string>> saveScenes(host::World& world, Edits& edits);

}  // namespace graft::sandbox
