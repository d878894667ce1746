#pragma once

#include <SDL.h>
#include <imgui.h>

#include <map>
#include <memory>

namespace graft::sandbox {

/// The textures of the current Dear ImGui context's fonts. From 1.92 on, Dear ImGui adds letters to
/// them as it needs them. Before that there is one texture, which is made with the fonts.
class GlyphTextures {
public:
    explicit GlyphTextures(SDL_Renderer* renderer);

    /// Call it between frames, after the fonts have been replaced.
    void followFonts();
    /// Call it after ImGui::Render.
    void followFrame();

    SDL_Texture* textureOf(const ImDrawCmd& command) const;

private:
    void create(int id, const void* pixels, int width, int height);

    SDL_Renderer* renderer_;
    std::map<int, std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)>> textures_;
};

}  // namespace graft::sandbox
