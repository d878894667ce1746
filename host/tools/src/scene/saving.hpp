#pragma once

#include "scene/patched_scenes.hpp"

#include <graft/host/survey.hpp>

namespace graft::tools {

/// Whether an undo has taken back edits that its file has.
bool isBehindItsFile(const host::Survey::SceneInfo& scene);

bool differsFromFile(const ScenePatch& patch);
/// With the comments and the layout that the file has.
host::Result<std::string> textForFile(const ScenePatch& patch);

bool lacksFile(const host::Survey::SceneInfo& scene);
std::vector<host::Survey::SceneInfo> scenesWithFiles(const host::World& world);

/// Writes the edits into the loaded scenes' files, forgets them, and returns the files written.
/// Edits that no file can hold are kept for Play, and named in an error once the rest is saved.
host::Result<std::vector<std::string>> saveScenes(host::World& world, Edits& edits);

}  // namespace graft::tools
