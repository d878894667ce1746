#include "ui/shortcuts.hpp"

#include "ui/backend/panel_input.hpp"
#include "ui/theme.hpp"

#include <SDL.h>

namespace graft::sandbox {
namespace {

/// By Control.
constexpr std::array controlKeys{SDL_SCANCODE_F5, SDL_SCANCODE_F6, SDL_SCANCODE_F7,
                                 SDL_SCANCODE_F2};

/// A running game has the keys, and so has a text that is being typed.
void followEditKeys(UiContext& ui) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!ui.game().isHeld || io.WantTextInput || ImGui::IsAnyItemActive()) {
        return;
    }
    const auto isPressed = [&](SDL_Scancode key) { return io.KeyCtrl && isKeyPressed(key, false); };
    const bool hasSelection = !ui.selection().isNull();
    if (isPressed(SDL_SCANCODE_Z) || isPressed(SDL_SCANCODE_Y)) {
        ui.queue({isPressed(SDL_SCANCODE_Y) || io.KeyShift ? "redo" : "undo"});
    } else if (isPressed(SDL_SCANCODE_S) && !ui.game().isPlay) {
        ui.queue({"savescene"});
    } else if (hasSelection && isPressed(SDL_SCANCODE_D)) {
        ui.queue({"clone", ui.selected()});
    } else if (hasSelection && isKeyPressed(SDL_SCANCODE_DELETE, false)) {
        ui.queue({"destroy", ui.selected()});
    }
}

}  // namespace

void nameShortcuts(panels::Panels& panels) {
    for (std::size_t i = 0; i < controlKeys.size(); ++i) {
        panels.settings().keys.at(i) = SDL_GetScancodeName(controlKeys.at(i));
    }
}

void followShortcuts(panels::Panels& panels) {
    for (std::size_t i = 0; i < controlKeys.size(); ++i) {
        const auto control = static_cast<Control>(i);
        if (isKeyPressed(controlKeys.at(i), control == Control::step)) {
            panels.press(control);
        }
    }
    followEditKeys(panels.context());
}

}  // namespace graft::sandbox
