#pragma once

#include "options.hpp"

#include <graft/host/runtime.hpp>

namespace graft::sandbox {

/// What a run acts on: its World, and in Play a copy of that.
class Game {
public:
    Game(host::Runtime& runtime, host::World& world, const RunOptions& options)
        : runtime_(&runtime), options_(&options), edit_(&world) {}

    host::Runtime& runtime() const { return *runtime_; }
    const RunOptions& options() const { return *options_; }
    host::World& world() const { return play_ != nullptr ? *play_ : *edit_; }

    /// Runs one frame. That is the next of a recording or of what was rewound, as long as there is
    /// one and nothing has been edited.
    host::Status advance();
    bool isReplaying() const;
    /// Whether a frame that `advance` replayed has differed from the first run.
    bool hasDiverged() const { return diverged_; }

    host::Status play();
    host::Status stop();

private:
    host::Runtime* runtime_;
    const RunOptions* options_;
    host::World* edit_;
    host::World* play_ = nullptr;
    bool diverged_ = false;
};

}  // namespace graft::sandbox
