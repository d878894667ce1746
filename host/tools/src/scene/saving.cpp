#include "scene/saving.hpp"

#include "scene/json_parts.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <set>

namespace graft::tools {
namespace {

/// What is not saved, by actor; resources come first.
using Omissions = std::set<std::pair<GraftActor, std::string>>;

constexpr const char* noEntry = ", which is no entry of a scene";

std::string labelOf(const Edit& edit) {
    return edit.name.empty() ? host::formatHandle(edit.actor) : edit.name;
}

/// An edit that cannot be checked against its type is not saved.
bool isOfParkedType(const host::Survey& survey, const Edit& edit) {
    return edit.isForScene() && edit.kind != Edit::Kind::layer && !edit.type.empty() &&
           !survey.schemaOf(survey.presentName(edit.type));
}

/// Empty for what is no edit of a scene's content.
std::string whatIsLeftOut(const Edit& edit, Omission reason) {
    switch (reason) {
        case Omission::notForScene:
            return edit.isOfSlot() ? "a script slot (`" + edit.label + "`)" : "";
        case Omission::noEntry:
            return labelOf(edit) + noEntry;
        case Omission::lostPrefab:
            return labelOf(edit) + ", whose prefab " + textOf(edit.value, "archetype") +
                   " no scene defines any more";
        case Omission::unclearElements:
            return "elements with parked fields that cannot be told apart (`" + edit.label + "`)";
        default:
            return "what hooks have made (`" + edit.label + "`)";
    }
}

host::Result<std::vector<std::string>> writeFiles(host::World& world, const PatchedScenes& scenes) {
    for (const auto& [edit, reason, target] : scenes.leftOut) {
        if (reason == Omission::foreignReference) {
            return host::Error{GRAFT_ERROR_UNKNOWN_ACTOR, "`" + edit.label + "` refers to " +
                                                              host::formatHandle(target) +
                                                              ", which is not in the same scene"};
        }
    }
    for (const ScenePatch& patch : scenes.patches) {
        if (patch.hasChanged() && !patch.problems().empty()) {
            return host::Error{GRAFT_ERROR_UNSUPPORTED,
                               patch.scene().source + " is not saved: " + patch.problems().front()};
        }
    }
    std::vector<std::string> written;
    for (const ScenePatch& patch : scenes.patches) {
        if (!differsFromFile(patch)) {
            continue;
        }
        const std::string& source = patch.scene().source;
        const host::Result<std::string> text = textForFile(patch);
        if (const host::Status status =
                text ? world.saveScene(source, *text, patch.actors(), patch.children())
                     : text.error();
            !status) {
            return status.error();
        }
        written.push_back(source);
    }
    return written;
}

}  // namespace

bool isBehindItsFile(const host::Survey::SceneInfo& scene) {
    return scene.onDisk && *scene.onDisk != *scene.text;
}

bool differsFromFile(const ScenePatch& patch) {
    return patch.hasChanged() || isBehindItsFile(patch.scene());
}

host::Result<std::string> textForFile(const ScenePatch& patch) {
    const host::Survey::SceneInfo& scene = patch.scene();
    return host::editJson(scene.onDisk ? *scene.onDisk : *scene.text, patch.root());
}

bool lacksFile(const host::Survey::SceneInfo& scene) {
    return scene.file.empty() || !scene.text;
}

std::vector<host::Survey::SceneInfo> scenesWithFiles(const host::World& world) {
    std::vector<host::Survey::SceneInfo> scenes = host::Survey(world).scenes();
    std::erase_if(scenes, lacksFile);
    return scenes;
}

host::Result<std::vector<std::string>> saveScenes(host::World& world, Edits& edits) {
    const std::vector<host::Survey::SceneInfo> scenes = scenesWithFiles(world);
    if (scenes.empty()) {
        return host::Error{GRAFT_ERROR_UNKNOWN_SCENE,
                           "no scene is loaded from a file; `save FILE` keeps a whole World"};
    }
    edits.followScenes(world);
    std::vector<Edit> due;
    std::vector<Edit> parked;
    std::ranges::partition_copy(
        edits.at(world.frame()), std::back_inserter(parked), std::back_inserter(due),
        [&](const Edit& edit) { return isOfParkedType(host::Survey(world), edit); });
    const PatchedScenes patched = patchScenes(world, scenes, due, Purpose::file);
    host::Result<std::vector<std::string>> written = writeFiles(world, patched);
    if (!written) {
        return written;
    }

    Omissions omissions;
    std::vector<Edit> rest;
    for (Edit& edit : parked) {
        const bool isEntry = std::ranges::any_of(
            patched.patches, [&](const ScenePatch& patch) { return patch.has(edit.actor); });
        if (edit.actor == 0 || isEntry) {
            omissions.emplace(edit.actor, edit.type + (isEntry ? " of " + labelOf(edit) : "") +
                                              ", until its plugin is back");
        } else if (!std::exchange(edit.reported, true)) {
            omissions.emplace(edit.actor, labelOf(edit) + noEntry);
        }
        rest.push_back(edit);
    }
    for (const auto& [edit, reason, target] : patched.leftOut) {
        if (std::string text = whatIsLeftOut(edit, reason); !text.empty() && !edit.reported) {
            omissions.emplace(edit.actor, std::move(text));
        }
        rest.emplace_back(edit).reported = true;
    }
    std::ranges::stable_sort(rest, {}, &Edit::frame);
    edits.keepOnly(std::move(rest), world);

    std::string leftOut;
    for (const auto& [actor, text] : omissions) {
        leftOut.append(leftOut.empty() ? "" : "; ").append(text);
    }
    if (!leftOut.empty()) {
        return host::Error{GRAFT_ERROR_UNSUPPORTED, "all is saved but the edits of " + leftOut};
    }
    return written;
}

}  // namespace graft::tools
