#pragma once

#include <SDL.h>
#include <imgui.h>

#include <chrono>
#include <map>
#include <memory>

namespace graft::sandbox {

/// Gives the current Dear ImGui context a window's keys, text, mouse, clipboard and clock.
///
/// Dear ImGui's own backend for SDL2 would not do: vcpkg does not offer it.
class PanelInput {
public:
    PanelInput();

    /// Dear ImGui sees only the state that a frame begins with, in every version.
    void handleEvent(const SDL_Event& event);
    /// Call it before ImGui::NewFrame.
    void beginFrame();

    /// As of the last event, where Dear ImGui answers for the last frame.
    bool isControlDown() const { return isControlDown_; }
    ImVec2 mouse() const { return mouse_; }

private:
    ImVec2 mouse_{-FLT_MAX, -FLT_MAX};
    bool isControlDown_ = false;
    std::chrono::steady_clock::time_point lastFrame_ = std::chrono::steady_clock::now();
    SDL_SystemCursor shownCursor_ = SDL_SYSTEM_CURSOR_ARROW;
    std::map<SDL_SystemCursor, std::unique_ptr<SDL_Cursor, void (*)(SDL_Cursor*)>> cursors_;
};

/// For a letter, a function key or a key that edits text. A letter's key is wherever the user's
/// layout has that letter.
bool isKeyPressed(SDL_Scancode key, bool repeats);

}  // namespace graft::sandbox
