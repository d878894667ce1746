#pragma once

#include "costs.hpp"
#include "options.hpp"
#include "play/restart.hpp"
#include "profilers.hpp"
#include "scene/edits.hpp"

#include <graft/host/runtime.hpp>

#include <deque>

namespace graft::sandbox {

class Builder;
class Display;

/// What a run has beside its Runtime. They outlast that, whose last hooks a profiler still hears.
struct Tools {
    Profilers profilers;
    Costs costs;
    /// Each is null if the run has none.
    Builder* builder = nullptr;
    Display* display = nullptr;
};

/// What a run acts on: its World, which is Edit, and in Play another that begins as that one did.
class Game {
public:
    Game(host::Runtime& runtime, host::World& world, const RunOptions& options, Tools& tools);

    host::Runtime& runtime() const { return *runtime_; }
    const RunOptions& options() const { return *options_; }
    Tools& tools() const { return *tools_; }
    host::World& world() const { return play_ != nullptr ? *play_ : *edit_; }

    /// Takes new builds and edited files.
    host::Report applyChanges();

    /// Runs one frame. That is the next of a recording or of what was rewound, as long as there is
    /// one and nothing has been edited.
    host::Status advance();
    bool isReplaying() const;
    /// As those of `world()`. The edits and the handles go along.
    host::Result<host::Rewound> rewind(std::uint64_t frames, host::Force force);
    host::Result<host::Replayed> replay(std::uint64_t frames);
    /// Whether a frame that `advance` replayed has differed from the first run.
    bool hasDiverged() const { return diverged_; }
    /// How long the latest frames have taken, the oldest first.
    const std::deque<float>& frameSeconds() const { return frameSeconds_; }

    /// While it is held, no frame runs in real time. Play lets go, and Edit is held.
    bool isHeld() const { return held_; }
    void hold(bool held) { held_ = held; }

    bool isPlay() const { return play_ != nullptr; }
    /// It also fails, though Play has begun, if an edit is left out.
    host::Status play();
    host::Status stop();
    const Handles& handles() const { return handles_; }

    /// As those of `world()`. The scenes that Play has from Edit go by Edit's files.
    host::Report open(const std::filesystem::path& file, host::Force force);
    host::Status reloadScene(const std::string& source);
    host::Status unloadScene(const std::string& source);

    /// Those of Edit. Nothing is noted in Play.
    Edits& edits() { return edits_; }
    /// Only if there is a scene's file to save them in.
    bool hasUnsavedEdits() const;

private:
    host::Status runFrame();
    /// `move` rewinds or replays, and tells whether that differed from the first run.
    void jump(std::uint64_t framesAhead, const std::function<bool()>& move);
    void keepOpenedSave();
    host::Result<host::World*> makePlayWorld();
    host::Status followScenes();
    void warnUnless(const host::Status& status) const;

    host::Runtime* runtime_;
    const RunOptions* options_;
    Tools* tools_;
    host::World* edit_;
    host::World* play_ = nullptr;
    bool diverged_ = false;
    bool held_ = false;
    std::deque<float> frameSeconds_;
    Edits edits_;
    Handles handles_;
    /// The save that Edit was opened from.
    std::optional<host::Result<std::string>> opened_;
    /// Edit is a recording, which no restart and no edits would lead to, so Play is a copy.
    bool playsCopy_;
    /// Empty in Edit, in a copy, and once a save has been opened in Play.
    std::optional<Restart> restart_;
};

}  // namespace graft::sandbox
