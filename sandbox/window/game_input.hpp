#pragma once

#include "game.hpp"

#include <graft/plugins/core/input.hpp>

#include <SDL.h>

namespace graft::sandbox {

/// Turns the keyboard and the mouse into the resource core.Input.
class GameInput {
public:
    /// A key or a button goes down for the game only if the panels do not want it.
    void hear(const SDL_Event& event, bool hasKeys, bool hasMouse);
    void point(Vec3 pointer) { next_.pointer = pointer; }

    /// Writes what has changed. A replay keeps its own input until a key is pressed.
    void feed(Game& game);

    /// For while no frame runs.
    void forgetTaps();

private:
    void press(core::Key key, bool down, bool wanted);

    core::Input next_;
    /// So that a tap between two frames is held for one.
    core::Key tapped_{};
    /// What it last wrote. It leaves the resource to others while the user does nothing.
    core::Input written_;
    const host::World* world_ = nullptr;
    std::uint64_t frame_ = 0;
};

}  // namespace graft::sandbox
