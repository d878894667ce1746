#include "cli/reserved_files.hpp"

namespace graft::sandbox {

host::Status reserveFiles(host::World& world, const RunOptions& options) {
    host::Status status;
    const auto reserve = [&](const std::optional<std::filesystem::path>& file, host::FileUse use) {
        status = status && file ? world.reserveFile(*file, use) : status;
    };
    // The World knows its other inputs. A restored World has not loaded the scenes.
    reserve(options.config, host::FileUse::input);
    for (const std::filesystem::path& scene : options.scenes) {
        reserve(scene, host::FileUse::input);
    }
    reserve(options.save, host::FileUse::save);
    reserve(options.record, host::FileUse::recording);
    reserve(options.profile, host::FileUse::profile);
    reserve(options.window.screenshot, host::FileUse::screenshot);
    return status;
}

}  // namespace graft::sandbox
