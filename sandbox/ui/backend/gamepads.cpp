#include "ui/backend/gamepads.hpp"

#include <graft/plugins/core/transform.hpp>

#include <algorithm>

namespace graft::sandbox {
namespace {

float axisOf(SDL_GameController* pad, SDL_GameControllerAxis axis) {
    return static_cast<float>(SDL_GameControllerGetAxis(pad, axis)) / SDL_JOYSTICK_AXIS_MAX;
}

/// Rises from zero at the zone's edge, so that slow movement stays possible.
float beyondDeadZone(float amount, float zone) {
    return std::clamp((amount - zone) / (1 - zone), 0.0F, 1.0F);
}

void takeStick(Vec3& furthest, float right, float down) {
    constexpr float zone = 0.2F;
    const Vec3 raw{right, 0 - down, 0};
    // The zone is round, or a diagonal would snap to an axis.
    const float amount = beyondDeadZone(core::length(raw), zone);
    if (amount > core::length(furthest)) {
        furthest = core::direction(raw) * amount;
    }
}

void takeTrigger(float& furthest, float pulled) {
    constexpr float zone = 0.05F;
    furthest = std::max(furthest, beyondDeadZone(pulled, zone));
}

}  // namespace

core::Button Gamepads::buttonOf(int sdlButton) {
    static_assert(static_cast<int>(core::Button::padSouth) + SDL_CONTROLLER_BUTTON_TOUCHPAD ==
                  static_cast<int>(core::Button::padTouchpad));
    return static_cast<core::Button>(static_cast<int>(core::Button::padSouth) + sdlButton);
}

void Gamepads::handleEvent(const SDL_Event& event) {
    if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
        open_.erase(event.cdevice.which);
    } else if (event.type == SDL_CONTROLLERDEVICEADDED) {
        // Here `which` is an index, and not an id.
        const SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(event.cdevice.which);
        if (SDL_GameController* pad =
                open_.contains(id) ? nullptr : SDL_GameControllerOpen(event.cdevice.which)) {
            open_.try_emplace(id, pad, SDL_GameControllerClose);
        }
    }
}

Gamepads::State Gamepads::read() const {
    constexpr float pulledAt = 0.3F;
    State state;
    for (const auto& entry : open_) {
        SDL_GameController* const pad = entry.second.get();
        for (int button = 0; button < SDL_CONTROLLER_BUTTON_MAX; ++button) {
            if (SDL_GameControllerGetButton(pad, static_cast<SDL_GameControllerButton>(button)) !=
                0) {
                state.held.insert(buttonOf(button));
            }
        }
        takeStick(state.leftStick, axisOf(pad, SDL_CONTROLLER_AXIS_LEFTX),
                  axisOf(pad, SDL_CONTROLLER_AXIS_LEFTY));
        takeStick(state.rightStick, axisOf(pad, SDL_CONTROLLER_AXIS_RIGHTX),
                  axisOf(pad, SDL_CONTROLLER_AXIS_RIGHTY));
        takeTrigger(state.leftTrigger, axisOf(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT));
        takeTrigger(state.rightTrigger, axisOf(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT));
    }
    if (state.leftTrigger > pulledAt) {
        state.held.insert(core::Button::padLeftTrigger);
    }
    if (state.rightTrigger > pulledAt) {
        state.held.insert(core::Button::padRightTrigger);
    }
    return state;
}

}  // namespace graft::sandbox
