#include "folders.hpp"

namespace graft::sandbox {

host::RuntimeOptions withFolders(const GameOptions& game, host::RuntimeOptions options) {
    options.assetDirectories = game.assets;
    // Also those of scenes that are not loaded, because the game is restored.
    for (const std::filesystem::path& scene : game.scenes) {
        options.assetDirectories.push_back(scene.parent_path());
    }
    // The build tree and an installation have the same shape.
    std::error_code error;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
    if (!error) {
        options.standardDirectory = program.parent_path().parent_path() / "lib/graft/plugins";
    }
    return options;
}

}  // namespace graft::sandbox
