#pragma once

#include "ui/backend/gamepads.hpp"

#include <graft/plugins/core/input.hpp>
#include <graft/tools/tools.hpp>

#include <SDL.h>

namespace graft::sandbox {

/// Turns the keyboard, the mouse and the gamepads into the resources core.Input and core.Buttons.
class GameInput {
public:
    /// A key or a button goes down for the game only if the panels do not want it.
    void handleEvent(const SDL_Event& event, bool hasKeys, bool hasMouse);
    void point(Vec3 pointer) { pointer_ = pointer; }

    /// Writes what has changed. A replay keeps its own input until a key is pressed.
    void feed(const tools::Tools& game);

    /// Call it while no frame runs.
    void forgetTaps();

private:
    void press(core::Button button, bool down, bool wanted);
    void writeInput(host::World& world, const core::Input& input, bool whole);
    void writeButtons(host::World& world, const core::Buttons& buttons, bool whole);

    Gamepads gamepads_;
    /// Of the keyboard and the mouse.
    std::set<core::Button> held_;
    /// So that a tap between two frames is held for one frame.
    std::set<core::Button> tapped_;
    Vec3 pointer_;
    float wheel_ = 0;
    /// The last that were written. While the user does nothing, other code may write the resources.
    core::Input writtenInput_;
    core::Buttons writtenButtons_;
    const host::World* world_ = nullptr;
    std::uint64_t frame_ = 0;
};

}  // namespace graft::sandbox
