#include "overlay.hpp"

#include <imgui.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

Overlay::Overlay(SDL_Window* window, SDL_Renderer* renderer) : renderer_(renderer) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
#if IMGUI_VERSION_NUM >= 18700
    ImGui_ImplSDL2_InitForSDLRenderer(window, renderer);
#else
    ImGui_ImplSDL2_InitForSDLRenderer(window);
#endif

    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    font_ = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width,
                              height);
    SDL_UpdateTexture(font_, nullptr, pixels, 4 * width);
    SDL_SetTextureBlendMode(font_, SDL_BLENDMODE_BLEND);
}

Overlay::~Overlay() {
    SDL_DestroyTexture(font_);
    ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void Overlay::handle(const SDL_Event& event) {
    ImGui_ImplSDL2_ProcessEvent(&event);
}

void Overlay::begin() {
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

void Overlay::end() const {
    ImGui::Render();
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int index = 0; index < data.CmdListsCount; ++index) {
        const ImDrawList& list = *data.CmdLists[index];
        const ImDrawVert* vertices = list.VtxBuffer.Data;
        for (const ImDrawCmd& command : list.CmdBuffer) {
            const ImVec4& edges = command.ClipRect;
            const SDL_Rect clip{static_cast<int>(edges.x), static_cast<int>(edges.y),
                                static_cast<int>(edges.z - edges.x),
                                static_cast<int>(edges.w - edges.y)};
            constexpr int stride = sizeof(ImDrawVert);
            SDL_RenderSetClipRect(renderer_, &clip);
            SDL_RenderGeometryRaw(renderer_, font_, &vertices->pos.x, stride,
                                  reinterpret_cast<const SDL_Color*>(&vertices->col), stride,
                                  &vertices->uv.x, stride, list.VtxBuffer.Size,
                                  list.IdxBuffer.Data + command.IdxOffset,
                                  static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
        }
    }
    SDL_RenderSetClipRect(renderer_, nullptr);
}
