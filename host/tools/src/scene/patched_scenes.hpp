// Decides which scene holds each edit.
#pragma once

#include "scene/patch.hpp"

namespace graft::tools {

/// The scenes as they would be with the edits, and what they cannot hold.
struct PatchedScenes {
    struct LeftOut {
        Edit edit;
        Omission reason;
        /// The actor of a foreign reference.
        GraftActor target = 0;
    };

    std::vector<ScenePatch> patches;
    std::vector<LeftOut> leftOut;
};

/// To hold an edit of a component that a hook has added, a file must add the component itself. Play
/// can wait for the hook.
enum class Purpose { file, play };

/// `scenes` have texts, and there is at least one. An actor's edits go to its own scene, and a
/// clone to its original's. Any other edit goes to the last scene that names its prefab, resource
/// or layer, or else to the first scene. A spawn passes on from a persistent scene to a level.
/// `loaded` has the scenes that define prefabs, if those are not the World's present ones.
PatchedScenes patchScenes(const host::World& world, std::vector<host::Survey::SceneInfo> scenes,
                          const std::vector<Edit>& edits, Purpose purpose,
                          const std::vector<host::Survey::SceneInfo>* loaded = nullptr);

}  // namespace graft::tools
