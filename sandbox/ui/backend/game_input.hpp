#pragma once

#include "game/game.hpp"

#include <graft/plugins/core/input.hpp>

#include <SDL.h>

namespace graft::sandbox {

/// Turns the keyboard and the mouse into the resource core.Input.
class GameInput {
public:
    /// A key or a button goes down for the game only if the panels do not want it.
    void handleEvent(const SDL_Event& event, bool hasKeys, bool hasMouse);
    void point(Vec3 pointer) { next_.pointer = pointer; }

    /// Writes what has changed. A replay keeps its own input until a key is pressed.
    void feed(Game& game);

    /// Call it while no frame runs.
    void forgetTaps();

private:
    void press(core::Key key, bool down, bool wanted);

    core::Input next_;
    /// So that a tap between two frames is held for one frame.
    core::Key tapped_{};
    /// The last input written. While the user does nothing, other code may write the resource.
    core::Input written_;
    const host::World* world_ = nullptr;
    std::uint64_t frame_ = 0;
};

}  // namespace graft::sandbox
