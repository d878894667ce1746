#include "scene/rescue.hpp"

#include "scene/saving.hpp"

#include <graft/host/paths.hpp>
#include <graft/host/text_file.hpp>

namespace graft::tools {
namespace {

std::filesystem::path placeForCopy(const std::filesystem::path& file, const std::string& text) {
    for (int number = 1;; ++number) {
        std::filesystem::path copy = file;
        copy += ".unsaved" + (number > 1 ? std::to_string(number) : "");
        const host::Result<std::string> present = host::readFile(copy, text.size());
        std::error_code error;
        if (present ? *present == text
                    : !std::filesystem::exists(std::filesystem::symlink_status(copy, error))) {
            return copy;
        }
    }
}

}  // namespace

Rescue::Rescue(const host::World& world, const std::vector<host::Survey::SceneInfo>& loaded,
               const std::vector<Edit>& edits, std::string_view onlySource) {
    std::vector<host::Survey::SceneInfo> scenes = loaded;
    std::erase_if(scenes, lacksFile);
    if (scenes.empty()) {
        return;
    }
    const PatchedScenes patched =
        patchScenes(world, std::move(scenes), edits, Purpose::file, &loaded);
    for (const ScenePatch& patch : patched.patches) {
        if (differsFromFile(patch) && (onlySource.empty() || patch.scene().source == onlySource)) {
            texts_.emplace(patch.scene().file, textForFile(patch));
            flaws_.insert(patch.problems().begin(), patch.problems().end());
        }
    }
    for (const auto& [edit, reason, target] : patched.leftOut) {
        if (edit.isForScene() && !edit.reported) {
            flaws_.insert("it lacks `" + edit.label + "`");
        }
    }
}

void Rescue::write(host::World& world, std::string_view cause, Copies* replaceable) const {
    Copies own;
    Copies& copies = replaceable != nullptr ? *replaceable : own;
    for (const auto& [file, text] : texts_) {
        if (text && !copies.contains(file)) {
            copies[file] = placeForCopy(file, *text);
        }
        const host::Status status = text ? host::writeDurably(copies[file], *text) : text.error();
        std::string message(cause);
        message.append("; the scene with its unsaved edits ")
            .append(status ? "is kept as " + host::utf8Of(copies[file])
                           : "could not be kept: " + status.error().message);
        for (const std::string& flaw : flaws_) {
            message.append("; ").append(flaw);
        }
        world.view().log(message, status ? LogLevel::warning : LogLevel::error);
    }
}

}  // namespace graft::tools
