#pragma once

#include "scene/edits.hpp"

#include <graft/host/survey.hpp>

namespace graft::tools {

/// Whether an undo has taken back edits that its file has.
bool isBehindItsFile(const host::Survey::SceneInfo& scene);

std::vector<host::Survey::SceneInfo> scenesWithFiles(const host::World& world);

/// Writes the edits into the loaded scenes' files, forgets them, and returns the files written.
/// Edits that no file can hold are kept for Play, and named in an error once the rest is saved.
host::Result<std::vector<std::string>> saveScenes(host::World& world, Edits& edits);

}  // namespace graft::tools
