#pragma once

#include <graft/plugins/core/buttons.hpp>

#include <SDL.h>

#include <map>
#include <memory>
#include <set>

namespace graft::sandbox {

/// All game controllers that are plugged in, as one. It must not outlive the Screen.
class Gamepads {
public:
    /// With the dead zones taken out. Of each stick and trigger, it has the one pushed furthest.
    struct State {
        std::set<core::Button> held;
        Vec3 leftStick;
        Vec3 rightStick;
        float leftTrigger = 0;
        float rightTrigger = 0;
    };

    /// Opens and closes controllers as they come and go.
    void handleEvent(const SDL_Event& event);
    State read() const;

    static core::Button buttonOf(int sdlButton);

private:
    std::map<SDL_JoystickID, std::unique_ptr<SDL_GameController, void (*)(SDL_GameController*)>>
        open_;
};

}  // namespace graft::sandbox
