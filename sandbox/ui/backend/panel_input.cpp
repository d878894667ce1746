#include "ui/backend/panel_input.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace graft::sandbox {
namespace {

#if IMGUI_VERSION_NUM >= 18700
constexpr ImGuiKey keypadEnterKey = ImGuiKey_KeypadEnter;
#else
constexpr ImGuiKey keypadEnterKey = ImGuiKey_KeyPadEnter;
#endif

using NamedKey = std::pair<SDL_Scancode, ImGuiKey>;

/// The keys that Dear ImGui's own widgets use.
constexpr auto namedKeys = std::to_array<NamedKey>({{SDL_SCANCODE_TAB, ImGuiKey_Tab},
                                                    {SDL_SCANCODE_LEFT, ImGuiKey_LeftArrow},
                                                    {SDL_SCANCODE_RIGHT, ImGuiKey_RightArrow},
                                                    {SDL_SCANCODE_UP, ImGuiKey_UpArrow},
                                                    {SDL_SCANCODE_DOWN, ImGuiKey_DownArrow},
                                                    {SDL_SCANCODE_PAGEUP, ImGuiKey_PageUp},
                                                    {SDL_SCANCODE_PAGEDOWN, ImGuiKey_PageDown},
                                                    {SDL_SCANCODE_HOME, ImGuiKey_Home},
                                                    {SDL_SCANCODE_END, ImGuiKey_End},
                                                    {SDL_SCANCODE_INSERT, ImGuiKey_Insert},
                                                    {SDL_SCANCODE_DELETE, ImGuiKey_Delete},
                                                    {SDL_SCANCODE_BACKSPACE, ImGuiKey_Backspace},
                                                    {SDL_SCANCODE_SPACE, ImGuiKey_Space},
                                                    {SDL_SCANCODE_RETURN, ImGuiKey_Enter},
                                                    {SDL_SCANCODE_KP_ENTER, keypadEnterKey},
                                                    {SDL_SCANCODE_ESCAPE, ImGuiKey_Escape},
                                                    {SDL_SCANCODE_A, ImGuiKey_A},
                                                    {SDL_SCANCODE_C, ImGuiKey_C},
                                                    {SDL_SCANCODE_V, ImGuiKey_V},
                                                    {SDL_SCANCODE_X, ImGuiKey_X},
                                                    {SDL_SCANCODE_Y, ImGuiKey_Y},
                                                    {SDL_SCANCODE_Z, ImGuiKey_Z}});

bool isLetterKey(SDL_Scancode key) {
    return key >= SDL_SCANCODE_A && key <= SDL_SCANCODE_Z;
}

/// Where the US layout has the key's letter. In another alphabet, a key stands for its own place.
SDL_Scancode meaningOf(const SDL_Keysym& key) {
    if (key.sym >= SDLK_a && key.sym <= SDLK_z) {
        return static_cast<SDL_Scancode>(SDL_SCANCODE_A + (key.sym - SDLK_a));
    }
    const bool isSign = key.sym > SDLK_SPACE && key.sym < SDLK_DELETE;
    return isLetterKey(key.scancode) && isSign ? SDL_SCANCODE_UNKNOWN : key.scancode;
}

#if IMGUI_VERSION_NUM >= 18700

void prepareKeys(ImGuiIO& io) {
    io.ConfigInputTrickleEventQueue = false;
}

ImGuiKey panelKeyOf(SDL_Scancode key) {
    const auto after = [&](ImGuiKey first, SDL_Scancode firstPlace) {
        return static_cast<ImGuiKey>(first + (key - firstPlace));
    };
    if (isLetterKey(key)) {
        return after(ImGuiKey_A, SDL_SCANCODE_A);
    }
    if (key >= SDL_SCANCODE_F1 && key <= SDL_SCANCODE_F12) {
        return after(ImGuiKey_F1, SDL_SCANCODE_F1);
    }
    const auto found = std::ranges::find(namedKeys, key, &NamedKey::first);
    return found != namedKeys.end() ? found->second : ImGuiKey_None;
}

void sendKey(ImGuiIO& io, const SDL_Keysym& key, bool isDown) {
#if IMGUI_VERSION_NUM >= 18900
    constexpr std::array modifiers{ImGuiMod_Ctrl, ImGuiMod_Shift, ImGuiMod_Alt};
#else
    constexpr std::array modifiers{ImGuiKey_ModCtrl, ImGuiKey_ModShift, ImGuiKey_ModAlt};
#endif
    io.AddKeyEvent(modifiers[0], (key.mod & KMOD_CTRL) != 0);
    io.AddKeyEvent(modifiers[1], (key.mod & KMOD_SHIFT) != 0);
    io.AddKeyEvent(modifiers[2], (key.mod & KMOD_ALT) != 0);
    io.AddKeyEvent(panelKeyOf(meaningOf(key)), isDown);
}

void sendPlace(ImGuiIO& io, ImVec2 place) {
    io.AddMousePosEvent(place.x, place.y);
}

void sendButton(ImGuiIO& io, ImGuiMouseButton button, bool isDown) {
    io.AddMouseButtonEvent(button, isDown);
}

void sendWheel(ImGuiIO& io, ImVec2 turn) {
    io.AddMouseWheelEvent(turn.x, turn.y);
}

#else

void prepareKeys(ImGuiIO& io) {
    for (const auto& [place, key] : namedKeys) {
        io.KeyMap[key] = place;
    }
}

int panelKeyOf(SDL_Scancode key) {
    return key;
}

void sendKey(ImGuiIO& io, const SDL_Keysym& key, bool isDown) {
    io.KeyCtrl = (key.mod & KMOD_CTRL) != 0;
    io.KeyShift = (key.mod & KMOD_SHIFT) != 0;
    io.KeyAlt = (key.mod & KMOD_ALT) != 0;
    io.KeysDown[meaningOf(key)] = isDown;
}

void sendPlace(ImGuiIO& io, ImVec2 place) {
    io.MousePos = place;
}

void sendButton(ImGuiIO& io, ImGuiMouseButton button, bool isDown) {
    io.MouseDown[button] = isDown;
}

void sendWheel(ImGuiIO& io, ImVec2 turn) {
    io.MouseWheelH += turn.x;
    io.MouseWheel += turn.y;
}

#endif

void shareClipboard() {
    const auto get = [](auto* /*owner*/) {
        static std::string pasted;
        const std::unique_ptr<char, decltype(&SDL_free)> text(SDL_GetClipboardText(), SDL_free);
        pasted = text ? text.get() : "";
        return pasted.c_str();
    };
    const auto set = [](auto* /*owner*/, const char* text) { SDL_SetClipboardText(text); };
#if IMGUI_VERSION_NUM >= 19110
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get;
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set;
#else
    ImGui::GetIO().GetClipboardTextFn = get;
    ImGui::GetIO().SetClipboardTextFn = set;
#endif
}

SDL_SystemCursor wantedCursor() {
    switch (ImGui::GetMouseCursor()) {
        case ImGuiMouseCursor_TextInput:
            return SDL_SYSTEM_CURSOR_IBEAM;
        case ImGuiMouseCursor_ResizeEW:
            return SDL_SYSTEM_CURSOR_SIZEWE;
        case ImGuiMouseCursor_ResizeNS:
            return SDL_SYSTEM_CURSOR_SIZENS;
        case ImGuiMouseCursor_Hand:
            return SDL_SYSTEM_CURSOR_HAND;
        default:
            return SDL_SYSTEM_CURSOR_ARROW;
    }
}

}  // namespace

PanelInput::PanelInput() {
    ImGuiIO& io = ImGui::GetIO();
    io.BackendFlags |= ImGuiBackendFlags_HasMouseCursors;
    prepareKeys(io);
    shareClipboard();
}

void PanelInput::handleEvent(const SDL_Event& event) {
    ImGuiIO& io = ImGui::GetIO();
    const bool isWindow = event.type == SDL_WINDOWEVENT;
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        isControlDown_ = (event.key.keysym.mod & KMOD_CTRL) != 0;
        sendKey(io, event.key.keysym, event.type == SDL_KEYDOWN);
    } else if (event.type == SDL_TEXTINPUT) {
        io.AddInputCharactersUTF8(event.text.text);
    } else if (event.type == SDL_MOUSEMOTION) {
        mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        // In SDL's order.
        constexpr std::array buttons{ImGuiMouseButton_Left, ImGuiMouseButton_Middle,
                                     ImGuiMouseButton_Right};
        mouse_ = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
        sendPlace(io, mouse_);
        if (const std::size_t index = event.button.button - 1U; index < buttons.size()) {
            sendButton(io, buttons.at(index), event.type == SDL_MOUSEBUTTONDOWN);
        }
    } else if (event.type == SDL_MOUSEWHEEL) {
        sendWheel(io, {-event.wheel.preciseX, event.wheel.preciseY});
    } else if (isWindow && event.window.event == SDL_WINDOWEVENT_LEAVE &&
               !ImGui::IsAnyMouseDown()) {
        mouse_ = {-FLT_MAX, -FLT_MAX};
    }
}

void PanelInput::beginFrame() {
    constexpr float shortest = 1e-6F;  // Dear ImGui asserts that time passes.
    const auto now = std::chrono::steady_clock::now();
    ImGuiIO& io = ImGui::GetIO();
    io.DeltaTime = std::max(
        shortest, std::chrono::duration<float>(now - std::exchange(lastFrame_, now)).count());
    sendPlace(io, mouse_);
    if (const SDL_SystemCursor cursor = wantedCursor();
        std::exchange(shownCursor_, cursor) != cursor) {
        if (!cursors_.contains(cursor)) {
            cursors_.try_emplace(cursor, SDL_CreateSystemCursor(cursor), SDL_FreeCursor);
        }
        SDL_SetCursor(cursors_.at(cursor).get());
    }
}

bool isKeyPressed(SDL_Scancode key, bool repeats) {
    return ImGui::IsKeyPressed(panelKeyOf(key), repeats);
}

}  // namespace graft::sandbox
