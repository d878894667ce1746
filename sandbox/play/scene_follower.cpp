#include "play/scene_follower.hpp"

#include "scene/patch.hpp"
#include "scene/saving.hpp"

#include <algorithm>

namespace graft::sandbox {

bool SceneFollower::serves(const host::World& play, std::string_view source) {
    return std::ranges::any_of(host::Survey(play).scenes(), [&](const auto& scene) {
        return scene.source == source && scene.text && scene.file.empty();
    });
}

host::Status SceneFollower::follow(const host::World& edit, const Edits& edits, host::World& play) {
    const auto texts = host::Survey(edit).sceneTexts();
    // A rewound World must first replay the edits of its own time.
    if (texts == texts_ || play.history().canReplay) {
        return {};
    }
    texts_ = texts;
    const std::vector<host::Survey::SceneInfo> scenes = scenesWithFiles(edit);
    if (scenes.empty()) {
        return {};
    }
    host::Status outcome;
    const auto applied = host::Survey(play).sceneTexts();
    const PatchedScenes patched = patchScenes(edit, scenes, edits.at(edit.frame()), Purpose::play);
    for (const ScenePatch& patch : patched.patches) {
        const std::string text = patch.text();
        if (serves(play, patch.scene().source) &&
            std::ranges::none_of(applied, [&](const auto& each) { return each && *each == text; })) {
            const host::Status status = play.reloadSceneText(text, patch.scene().source);
            outcome = outcome ? status : outcome;
        }
    }
    return outcome;
}

}  // namespace graft::sandbox
