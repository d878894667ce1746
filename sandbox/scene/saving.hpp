#pragma once

#include "edits.hpp"

#include <graft/host/survey.hpp>

namespace graft::sandbox {

std::vector<host::Survey::SceneInfo> scenesWithFiles(const host::World& world);

/// Writes the edits into the files of the loaded scenes, forgets them, and gives those files. Edits
/// that no file can take are kept for Play, and are named in an error once the rest is saved.
host::Result<std::vector<std::string>> saveScenes(host::World& world, Edits& edits);

}  // namespace graft::sandbox
