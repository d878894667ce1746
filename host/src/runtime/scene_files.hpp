// Scenes that come from files, and follow them.
#pragma once

#include "dispatch/dispatcher.hpp"
#include "persist/absent_names.hpp"

#include <graft/host/world.hpp>

#include <filesystem>
#include <string_view>

namespace graft::host {

class WorldHome;

using SceneText = std::shared_ptr<const std::string>;

AbsentNames absentNamesOf(const WorldHome& home);

/// `instantiateScene` and `editScene`, of which the World's journal hears.
Status addScene(const WorldHome& home, const Scenes::Scene& scene);
Status changeScene(const WorldHome& home, Scenes::SceneId id, const SceneText& text);

/// These load the standard plugins that the scene needs.
Status loadScene(const WorldHome& home, const Scenes::Scene& scene);
Status loadSceneFile(const WorldHome& home, const std::filesystem::path& file,
                     SceneOptions options);

/// Applies a new text to each scene that was loaded from `source`. Without one, it reads the file.
Status reloadScenes(const WorldHome& home, std::string_view source,
                    std::optional<std::string_view> text);

/// `adoptScene` takes a text as applied, and `saveSceneFile` first checks and writes it.
Status adoptScene(Dispatcher& world, Scenes::SceneId id, const SceneText& text,
                  const std::vector<GraftActor>& actors);
Status saveSceneFile(const WorldHome& home, std::string_view source, const SceneText& text,
                     const std::vector<GraftActor>& actors);

/// Applies the files that have changed, and logs each mistake once. After `codeChanged`, those that
/// were refused are tried again.
void followSceneFiles(const WorldHome& home, bool codeChanged);

}  // namespace graft::host
