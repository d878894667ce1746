#include "play/scene_follower.hpp"

#include "scene/patched_scenes.hpp"
#include "scene/saving.hpp"

#include <algorithm>

namespace graft::tools {

bool SceneFollower::serves(const host::World& play, std::string_view source) {
    return std::ranges::any_of(host::Survey(play).scenes(), [&](const auto& scene) {
        return scene.source == source && scene.text && scene.file.empty();
    });
}

host::Status SceneFollower::follow(const host::World& edit, const Edits& edits, host::World& play) {
    // A rewound World must first replay the edits of its own time.
    if (play.history().canReplay || (host::Survey(edit).sceneTexts() == ofEdit_ &&
                                     host::Survey(play).sceneTexts() == ofPlay_)) {
        return {};
    }
    host::Status outcome;
    const std::vector<host::Survey::SceneInfo> sources = scenesWithFiles(edit);
    const std::vector<Edit> unsaved = edits.at(edit.frame());
    if (!sources.empty() && (texts_ == Texts::followed || !unsaved.empty())) {
        const PatchedScenes patched = patchScenes(edit, sources, unsaved, Purpose::play);
        for (const host::Survey::SceneInfo& scene : host::Survey(play).scenes()) {
            const auto patch = std::ranges::find_if(patched.patches, [&](const ScenePatch& each) {
                std::error_code error;
                return scene.file.empty()
                           ? texts_ == Texts::followed && each.scene().source == scene.source
                           : each.hasChanged() &&
                                 std::filesystem::equivalent(each.scene().file, scene.file, error);
            });
            if (outcome && patch != patched.patches.end() && scene.text &&
                *scene.text != patch->text()) {
                outcome = play.reloadSceneText(patch->text(), scene.source);
            }
        }
    }
    ofEdit_ = host::Survey(edit).sceneTexts();
    ofPlay_ = host::Survey(play).sceneTexts();
    return outcome;
}

}  // namespace graft::tools
