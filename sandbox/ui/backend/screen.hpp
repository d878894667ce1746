#pragma once

#include "cli/options.hpp"
#include "ui/backend/glyph_textures.hpp"
#include "ui/backend/panel_input.hpp"
#include "ui/window.hpp"

#include <SDL.h>
#include <imgui.h>

#include <memory>
#include <optional>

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

    /// Only a visible screen has it.
    PanelInput& input() { return input_.value(); }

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
    ImGuiContext* context_ = nullptr;
    std::optional<GlyphTextures> glyphs_;
    std::optional<PanelInput> input_;
    float askedScale_ = 0;
    /// The scale and density that the theme was made for.
    float scale_ = 0;
    float density_ = 0;
};

}  // namespace graft::sandbox
