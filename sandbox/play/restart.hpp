#pragma once

#include "handles.hpp"
#include "scene/patch.hpp"

namespace graft::sandbox {

/// Makes of a new World what a restart would, with the edits made in Edit. They go into the scenes'
/// texts, so that `awake` and `start` see them. Those that no scene can hold are commands that run
/// again, as soon as their actors exist.
class Restart {
public:
    Restart(const host::World& edit, host::World& play, Handles& handles, bool strict)
        : edit_(&edit), play_(&play), handles_(&handles), strict_(strict) {}

    /// If it fails, there is no Play.
    host::Status loadScenes(const Edits& edits);

    /// At the beginning and after each frame; `game` is in Play. An edit waits until Play has run
    /// as many frames as Edit, and the error then names it.
    host::Status catchUp(Game& game);

    /// Applies what has been edited in Edit's scenes since.
    host::Status followScenes(const Edits& edits);

private:
    PatchedScenes patched(const Edits& edits) const;
    void unloadWhatEditLacks();
    void pairEntries(const ScenePatch& patch, const host::Survey::SceneInfo& loaded);
    void pairSpawned();
    host::Status repeat(Game& game, const Edit& edit);

    const host::World* edit_;
    host::World* play_;
    Handles* handles_;
    bool strict_;
    /// Edit's, as they were last applied.
    std::vector<std::shared_ptr<const std::string>> texts_;
    std::vector<Edit> waiting_;
    /// What has gone wrong without preventing Play.
    std::vector<std::string> troubles_;
};

}  // namespace graft::sandbox
