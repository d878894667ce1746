#include "ui/backend/glyph_textures.hpp"

namespace graft::sandbox {

void GlyphTextures::create(int id, const void* pixels, int width, int height) {
    SDL_Texture* const texture = SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32,
                                                   SDL_TEXTUREACCESS_STATIC, width, height);
    textures_.erase(id);
    textures_.try_emplace(id, texture, SDL_DestroyTexture);
    SDL_UpdateTexture(texture, nullptr, pixels, 4 * width);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
}

#if IMGUI_VERSION_NUM >= 19200

GlyphTextures::GlyphTextures(SDL_Renderer* renderer) : renderer_(renderer) {
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
}

void GlyphTextures::followFonts() {}

void GlyphTextures::followFrame() {
    for (ImTextureData* data : ImGui::GetPlatformIO().Textures) {
        const int id = data->UniqueID + 1;  // Zero stands for no texture.
        if (data->Status == ImTextureStatus_WantCreate) {
            create(id, data->GetPixels(), data->Width, data->Height);
            data->SetTexID(static_cast<ImTextureID>(id));
            data->SetStatus(ImTextureStatus_OK);
        } else if (data->Status == ImTextureStatus_WantUpdates) {
            const ImTextureRect& part = data->UpdateRect;
            const SDL_Rect area{part.x, part.y, part.w, part.h};
            SDL_UpdateTexture(textures_.at(id).get(), &area, data->GetPixelsAt(area.x, area.y),
                              data->GetPitch());
            data->SetStatus(ImTextureStatus_OK);
        } else if (data->Status == ImTextureStatus_WantDestroy) {
            textures_.erase(id);
            data->SetTexID(ImTextureID_Invalid);
            data->SetStatus(ImTextureStatus_Destroyed);
        }
    }
}

SDL_Texture* GlyphTextures::textureOf(const ImDrawCmd& command) const {
    return textures_.at(static_cast<int>(command.GetTexID())).get();
}

#else

GlyphTextures::GlyphTextures(SDL_Renderer* renderer) : renderer_(renderer) {}

void GlyphTextures::followFonts() {
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    create(0, pixels, width, height);
}

void GlyphTextures::followFrame() {}

SDL_Texture* GlyphTextures::textureOf(const ImDrawCmd& /*command*/) const {
    return textures_.at(0).get();
}

#endif

}  // namespace graft::sandbox
