#pragma once

#include "game/actor_pages.hpp"
#include "game/services.hpp"
#include "play/restart.hpp"
#include "play/scene_follower.hpp"
#include "scene/rescue.hpp"
#include "scene/undo.hpp"

#include <graft/abi/budget.h>
#include <graft/tools/tools.hpp>

#include <deque>
#include <map>

namespace graft::tools {

/// What commands act on: the Edit World, and in Play a second World that starts as Edit did.
class Game {
public:
    Game(host::World& world, Services& services);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    /// Ends the World of Play, and warns of unsaved edits.
    ~Game();

    host::Runtime& runtime() const { return *services_->runtime; }
    const WorldSetup& setup() const { return setup_; }
    Services& services() const { return *services_; }

    host::World& world() const { return play_ != nullptr ? *play_ : *edit_; }
    host::World& editWorld() const { return *edit_; }

    /// Call it whenever commands begin to act on this game.
    void begin(WorldSetup setup);

    /// What the engine allowed scripts, before any command raised that.
    const GraftScriptLimits& scriptLimits() const { return scriptLimits_; }

    /// From now on Edit and each Play keep the history of the setup.
    host::Status keepHistory();

    /// Takes new builds and edited files.
    host::Report applyChanges();
    host::Report reload(const std::vector<std::string>& plugins, host::Force force);

    /// Writes the setup's schema if any plugin has come, gone or changed since it last did.
    host::Status updateSchema();

    /// The length of the frames that `advance` runs.
    void setDt(double dt) { setup_.dt = dt; }

    /// Runs one frame. It replays the next recorded or rewound frame, as long as there is one and
    /// nothing has been edited.
    host::Status advance();
    bool isReplaying() const;
    /// Whether gameplay has asked to quit in the latest frame.
    bool hasQuit() const { return hasQuit_; }
    host::FlowEvents takeFlowEvents() { return std::exchange(flow_, {}); }
    /// As the same calls of `world()`, but they keep the edits and the handles up to date.
    host::Result<host::Rewound> rewind(std::uint64_t frames, host::Force force);
    host::Result<host::Replayed> replay(std::uint64_t frames);
    /// Whether a frame that `advance` replayed has differed from the first run.
    bool hasDiverged() const { return diverged_; }
    /// How long the latest frames have taken, the oldest first.
    const std::deque<float>& frameSeconds() const { return frameSeconds_; }

    /// While the game is held, no frame runs in real time. `play` releases it; `stop` holds it.
    bool isHeld() const { return held_; }
    void hold(bool held) {
        held_ = held;
        services_->holds += held ? 1U : 0U;
    }

    /// Whether the World is one that the engine runs frames in.
    bool hasFrames() const { return isPlay() || !setup_.play || !setup_.play->editIsStill; }

    bool isPlay() const { return play_ != nullptr; }
    /// It also fails, though Play has begun, if an edit is left out.
    host::Status play();
    host::Status stop();
    const Handles& handles() const { return handles_; }

    ActorPages& actorPages() { return pages_; }

    /// What happens to a World, whoever has asked for it. Unsaved edits that it ends are rescued.
    /// `followOpening` does the rest, once the World can be used again.
    void noteOpening(const host::World& world);
    void noteOpened(const host::World& world);
    void noteRolledBack(const host::World& world);
    void noteEnding(const host::World& world);
    void followOpening();

    /// As the same calls of `world()`. Scenes that Play has from Edit are found by Edit's files.
    host::Status reloadScene(const std::string& source);
    host::Status unloadScene(const std::string& source);

    /// The edits made in Edit. Edits in Play are not tracked.
    Edits& edits() { return edits_; }
    UndoStack& undoStack() { return undo_; }
    host::Result<std::string> undoOrRedo(bool forward);
    /// Both present or withhold a layer. A peek is no edit, and outlasts an undo.
    host::Status present(const std::string& layer, bool presented);
    host::Status peek(const std::string& layer, bool presented);
    /// Only if there is a scene's file to save them in.
    bool hasUnsavedEdits() const;

private:
    host::Status runFrame();
    /// `move` rewinds or replays, and returns whether the result differed from the first run.
    void jump(std::uint64_t framesAhead, const std::function<bool()>& move);
    std::optional<Rescue> prepareRescue();
    void keepOpenedSave();
    void leavePlay();
    void followFlow();
    host::Result<host::World*> makePlayWorld();
    host::Status followScenes();
    void warnUnless(const host::Status& status) const;

    WorldSetup setup_;
    Services* services_;
    host::World* edit_;
    host::World* play_ = nullptr;
    /// The names and generations of the plugins that the schema is of.
    std::optional<std::string> schemaPlugins_;
    bool diverged_ = false;
    bool held_ = false;
    std::deque<float> frameSeconds_;
    bool hasQuit_ = false;
    host::FlowEvents flow_;
    bool keepsHistory_ = false;
    bool editHasOpened_ = false;
    bool playHasOpened_ = false;
    GraftScriptLimits scriptLimits_{};
    ActorPages pages_;
    bool hasUndone_ = false;
    Edits edits_;
    UndoStack undo_{*edit_, edits_};
    /// From just before Edit opens a save.
    std::optional<Rescue> rescue_;
    /// The edits that rollbacks have undone, and the files that have them.
    Edits rolledBack_;
    Rescue::Copies rolledBackCopies_;
    std::map<std::string, bool> peeks_;
    Handles handles_;
    /// The save that Edit was opened from.
    std::optional<host::Result<std::string>> opened_;
    /// Edit is a recording, which a restart with edits cannot reproduce, so Play is a copy.
    bool playsCopy_ = false;
    /// Empty in Edit, in a copy, and once a save has been opened in Play.
    std::optional<Restart> restart_;
    std::optional<SceneFollower> follower_;
};

const GraftBudgetApi& budgetOf(host::World& world);

}  // namespace graft::tools
