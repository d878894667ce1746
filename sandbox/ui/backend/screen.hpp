#pragma once

#include "cli/options.hpp"
#include "ui/window.hpp"

#include <SDL.h>
#include <imgui.h>

#include <memory>

namespace graft::sandbox {

/// Where Dear ImGui draws: a window of the system, or a picture in memory. There is one at a time.
class Screen {
public:
    Screen() = default;
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    host::Status open(const WindowOptions& options, Placement placement);
    bool isVisible() const { return window_ != nullptr; }

    void handleEvent(const SDL_Event& event);

    void beginFrame();
    /// Draws the frame, for `present` to show or `capture` to keep.
    void endFrame();
    void present();
    host::Status capture(const std::filesystem::path& file);

    /// The pixels of one of Dear ImGui's units.
    float density() const { return density_; }
    SDL_Renderer* renderer() const { return renderer_.get(); }

private:
    template <class T>
    using Owned = std::unique_ptr<T, void (*)(T*)>;

    host::Status openOnScreen(const WindowOptions& options);
    float suggestedScale() const;
    void followScreen();
    void draw(const ImDrawList& list, const ImDrawCmd& command);

    Owned<SDL_Window> window_{nullptr, SDL_DestroyWindow};
    Owned<SDL_Surface> surface_{nullptr, SDL_FreeSurface};
    Owned<SDL_Renderer> renderer_{nullptr, SDL_DestroyRenderer};
    Owned<SDL_Texture> glyphs_{nullptr, SDL_DestroyTexture};
    ImGuiContext* context_ = nullptr;
    ImVec2 mouse_{-FLT_MAX, -FLT_MAX};
    float askedScale_ = 0;
    /// The scale and density that the theme was made for.
    float scale_ = 0;
    float density_ = 0;
};

}  // namespace graft::sandbox
