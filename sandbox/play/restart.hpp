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

    /// After Play was rewound or replayed: takes back what was done in the undone frames, so that
    /// it is done again, and the reverse. Handles of a run that has `strayed` from the first mean
    /// other actors.
    void followJump(const Edits& edits, bool strayed);

private:
    /// What it had done when a frame of Play was about to begin.
    struct Progress {
        std::uint64_t frame = 0;
        /// Edit's, as they were last applied.
        std::vector<std::shared_ptr<const std::string>> texts;
        std::vector<Edit> waiting;
        /// The actors of Edit and Play that were paired in this frame.
        std::vector<std::pair<GraftActor, GraftActor>> pairs;
    };

    const Progress& progress() const { return past_.back(); }
    /// That of the present frame, in order to change it.
    Progress& advance();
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
    /// Only for the frames that have changed it. Both have the one nearest to the present last.
    std::vector<Progress> past_{Progress{play_->frame(), {}, {}, {}}};
    std::vector<Progress> undone_;
    /// What has gone wrong without preventing Play.
    std::vector<std::string> troubles_;
};

}  // namespace graft::sandbox
