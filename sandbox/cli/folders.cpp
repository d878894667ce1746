#include "cli/folders.hpp"

#include "system/program.hpp"

#include <graft/host/paths.hpp>

namespace graft::sandbox {

std::filesystem::path installation() {
    return programFile().parent_path().parent_path();
}

host::RuntimeOptions withFolders(const GameOptions& game, host::RuntimeOptions options) {
    options.scriptLimits = game.scriptLimits;
    options.assetDirectories = game.assets;
    // Including scenes that are not loaded because the game is restored.
    for (const std::filesystem::path& scene : game.scenes) {
        options.assetDirectories.push_back(scene.parent_path());
    }
    if (const std::filesystem::path root = installation(); !root.empty()) {
        options.standardDirectory = root / "lib" / "graft" / "plugins";
    }
    return options;
}

std::string noPluginsFound() {
    return "there are no plugins (*" + std::string(host::pluginExtension) + ") in the directories";
}

}  // namespace graft::sandbox
