#pragma once

#include "play/handles.hpp"
#include "scene/patched_scenes.hpp"

namespace graft::tools {

/// Sets up a new World as a restart would, with the edits made in Edit. The edits go into the
/// scenes' texts, so that `awake` and `start` see them. An edit that no scene can hold runs again
/// as a command, as soon as its actors exist.
class Restart {
public:
    Restart(const host::World& edit, host::World& play, Handles& handles, bool strict)
        : edit_(&edit), play_(&play), handles_(&handles), strict_(strict) {}

    /// If it fails, there is no Play.
    host::Status loadScenes(const Edits& edits);

    /// At the beginning and after each frame; `game` is in Play. An edit waits until Play has run
    /// as many frames as Edit, and the error then names it.
    host::Status catchUp(Game& game);

    /// Applies the changes to Edit's scenes since the last call.
    host::Status followScenes(const Edits& edits);

    /// After Play was rewound or replayed: undoes this class's work in the rewound frames, or
    /// restores it in the replayed frames. If the replay has `diverged`, the first run's handles
    /// mean other actors.
    void followJump(const Edits& edits, bool diverged);

private:
    /// What the Restart had done when a frame of Play was about to begin.
    struct Progress {
        std::uint64_t frame = 0;
        /// Edit's scene texts, as they were last applied.
        std::vector<std::shared_ptr<const std::string>> texts;
        std::vector<Edit> waiting;
        /// The actors of Edit and Play that were paired in this frame.
        std::vector<std::pair<GraftActor, GraftActor>> pairs;
    };

    const Progress& progress() const { return past_.back(); }
    /// The present frame's Progress, which it adds if necessary.
    Progress& progressToChange();
    void pair(GraftActor inEdit, GraftActor inPlay);
    void pairLoaded(const PatchedScenes& scenes);
    PatchedScenes patched(const Edits& edits) const;
    void unloadWhatEditLacks();
    void pairEntries(const ScenePatch& patch, const host::Survey::SceneInfo& loaded);
    void pairSpawned();
    host::Status repeat(Game& game, const Edit& edit);

    const host::World* edit_;
    host::World* play_;
    Handles* handles_;
    bool strict_;
    /// Only frames with a change have an entry. Each list ends nearest to the present.
    std::vector<Progress> past_{Progress{play_->frame(), {}, {}, {}}};
    std::vector<Progress> undone_;
    /// What has gone wrong without preventing Play.
    std::vector<std::string> problems_;
};

}  // namespace graft::tools
