#pragma once

#include "costs.hpp"
#include "options.hpp"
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

/// What a run acts on: its World, and in Play a copy of that.
class Game {
public:
    Game(host::Runtime& runtime, host::World& world, const RunOptions& options, Tools& tools)
        : runtime_(&runtime), options_(&options), tools_(&tools), edit_(&world) {}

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
    /// Whether a frame that `advance` replayed has differed from the first run.
    bool hasDiverged() const { return diverged_; }
    /// How long the latest frames have taken, the oldest first.
    const std::deque<float>& frameSeconds() const { return frameSeconds_; }

    /// While it is held, no frame runs in real time. Play lets go, and Edit is held.
    bool isHeld() const { return held_; }
    void hold(bool held) { held_ = held; }

    bool isPlay() const { return play_ != nullptr; }
    host::Status play();
    host::Status stop();

    /// Those of Edit. Nothing is noted in Play.
    Edits& edits() { return edits_; }
    /// Only if there is a scene's file to save them in.
    bool hasUnsavedEdits() const;

private:
    host::Status runFrame();

    host::Runtime* runtime_;
    const RunOptions* options_;
    Tools* tools_;
    host::World* edit_;
    host::World* play_ = nullptr;
    bool diverged_ = false;
    bool held_ = false;
    std::deque<float> frameSeconds_;
    Edits edits_;
};

}  // namespace graft::sandbox
