#include "scene/patched_scenes.hpp"

#include "scene/json_parts.hpp"

#include <algorithm>
#include <set>

namespace graft::tools {

using host::Value;

namespace {

ScenePatch& lastThatNames(std::vector<ScenePatch>& patches, std::string_view section,
                          std::string_view key) {
    const auto found = std::find_if(patches.rbegin(), patches.rend(), [&](const ScenePatch& patch) {
        return patch.names(section, key);
    });
    return found != patches.rend() ? *found : patches.front();
}

/// A persistent scene has the prefabs of all levels, and what is placed is meant for the level.
ScenePatch& sceneForSpawn(std::vector<ScenePatch>& patches, std::string_view kind) {
    ScenePatch& owner = lastThatNames(patches, "prefabs", kind);
    const auto level = std::find_if(patches.rbegin(), patches.rend(), [&](const ScenePatch& patch) {
        return &patch == &owner || !patch.isPersistent();
    });
    return owner.isPersistent() ? *level : owner;
}

/// Null if the edit is of an actor that is no entry.
ScenePatch* patchFor(std::vector<ScenePatch>& patches, const Edit& edit) {
    if (edit.actor == 0) {
        return &lastThatNames(patches, edit.kind == Edit::Kind::layer ? "layers" : "resources",
                              edit.type);
    }
    const auto found = std::ranges::find_if(
        patches, [&](const ScenePatch& patch) { return patch.has(edit.actor); });
    return found != patches.end() ? &*found : nullptr;
}

void addMade(const PrefabTexts& prefabs, const Edit& edit, PatchedScenes& scenes) {
    std::vector<ScenePatch>& patches = scenes.patches;
    // The actor has an entry already if a save has been refused for another file.
    if (patchFor(patches, edit) != nullptr) {
        return;
    }
    const auto found = std::ranges::find_if(patches, [&](const ScenePatch& patch) {
        return edit.parent != 0 ? patch.has(edit.parent) : patch.scene().source == edit.scene;
    });
    const bool hasParent = edit.parent != 0 && found != patches.end();
    if (!edit.key.empty()) {
        return hasParent ? found->addEntry(edit.actor,
                                           {edit.value, edit.parent, edit.key, edit.childKeys})
                         : scenes.leftOut.push_back({edit, Omission::noEntry});
    }
    ScenePatch& destination =
        found != patches.end() ? *found : sceneForSpawn(patches, textOf(edit.value, "archetype"));
    if (prefabs.lostPrefabOf(destination.scene().source, edit.value).empty()) {
        destination.addEntry(edit.actor,
                             {edit.value, hasParent ? edit.parent : 0, {}, edit.childKeys});
    } else {
        scenes.leftOut.push_back({edit, Omission::lostPrefab});
    }
}

/// A living actor that the value refers to, and that the scene cannot name; or zero.
GraftActor findForeign(const host::World& world, const ScenePatch& patch, Value value) {
    GraftActor foreign = 0;
    forEachHandle(value, [&](const Value& /*leaf*/, GraftActor target) {
        foreign = !patch.has(target) && host::Survey(world).describe(target) ? target : foreign;
    });
    return foreign;
}

/// Applies the edit to its scene, or else leaves it out.
void place(const host::World& world, const Edit& edit, Purpose purpose, PatchedScenes& scenes) {
    ScenePatch* patch = edit.isForScene() ? patchFor(scenes.patches, edit) : nullptr;
    if (patch == nullptr) {
        scenes.leftOut.push_back(
            {edit, edit.isForScene() ? Omission::noEntry : Omission::notForScene});
    } else if (const GraftActor foreign = findForeign(world, *patch, edit.value); foreign != 0) {
        scenes.leftOut.push_back({edit, Omission::foreignReference, foreign});
    } else if (purpose == Purpose::play && patch->isOfAddedComponent(edit)) {
        scenes.leftOut.push_back({edit, Omission::derived});
    } else if (const std::optional<Omission> omission = patch->apply(edit)) {
        scenes.leftOut.push_back({edit, *omission});
    } else if (edit.kind == Edit::Kind::add) {
        std::erase_if(scenes.leftOut, [&](const PatchedScenes::LeftOut& earlier) {
            return earlier.edit.actor == edit.actor && earlier.edit.type == edit.type;
        });
    }
}

}  // namespace

PatchedScenes patchScenes(const host::World& world, std::vector<host::Survey::SceneInfo> scenes,
                          const std::vector<Edit>& edits, Purpose purpose,
                          const std::vector<host::Survey::SceneInfo>* loaded) {
    PatchedScenes result;
    const auto prefabs = std::make_shared<const PrefabTexts>(
        world, loaded != nullptr ? *loaded : host::Survey(world).scenes());
    for (host::Survey::SceneInfo& scene : scenes) {
        result.patches.emplace_back(world, std::move(scene), prefabs);
    }
    // Actors are added and removed first, since that decides which references a scene can hold.
    const auto isDestroyOrActive = [](const Edit& edit) {
        return edit.kind == Edit::Kind::destroy || edit.kind == Edit::Kind::active;
    };
    std::set<const Edit*> done;
    for (const Edit& edit : edits) {
        if (edit.kind == Edit::Kind::make) {
            addMade(*prefabs, edit, result);
            done.insert(&edit);
        } else if (ScenePatch* patch =
                       isDestroyOrActive(edit) ? patchFor(result.patches, edit) : nullptr) {
            patch->apply(edit);
            done.insert(&edit);
        }
    }
    for (const Edit& edit : edits) {
        if (!done.contains(&edit)) {
            place(world, edit, purpose, result);
        }
    }
    std::ranges::for_each(result.patches, &ScenePatch::finish);
    return result;
}

}  // namespace graft::tools
