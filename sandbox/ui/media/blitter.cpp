#include "ui/media/blitter.hpp"

#include <bit>

namespace graft::sandbox {
namespace {

/// SDL2's software triangles take one from the highest texture coordinate. An SDL2 that stands on
/// SDL3 may not, so this stretches a black and a white texel over a triangle, and looks.
bool trianglesDropLastTexel() {
    constexpr int side = 8;
    constexpr float reach = side;
    constexpr std::array texels{IM_COL32_BLACK, IM_COL32_WHITE};
    constexpr SDL_Color white{255, 255, 255, 255};
    constexpr std::array triangle{SDL_Vertex{{0, 0}, white, {0, 0}},
                                  SDL_Vertex{{reach, 0}, white, {1, 0}},
                                  SDL_Vertex{{reach, reach}, white, {1, 0}}};
    std::array<ImU32, std::size_t{side} * side> pixels{};
    SDL_Surface* const surface = SDL_CreateRGBSurfaceWithFormatFrom(
        pixels.data(), side, side, 32, 4 * side, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer* const renderer = SDL_CreateSoftwareRenderer(surface);
    SDL_Texture* const texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, 2, 1);
    SDL_UpdateTexture(texture, nullptr, texels.data(), sizeof(texels));
    SDL_RenderGeometry(renderer, texture, triangle.data(), 3, nullptr, 0);
    SDL_RenderFlush(renderer);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
    return pixels[2 * side - 2] != IM_COL32_WHITE;
}

}  // namespace

void Blitter::beginDrawing(SDL_Renderer* renderer, float density) {
    SDL_RendererInfo info{};
    SDL_GetRendererInfo(renderer, &info);
    isSoftware_ = (info.flags & SDL_RENDERER_SOFTWARE) != 0;
    renderer_ = renderer;
    density_ = density;
    blits_.clear();
    runs_.clear();
}

void Blitter::copy(const Texture& texture, SDL_Rect source, SDL_Rect target, ImU32 tint) {
    if (target.w > 0 && target.h > 0) {
        add({&texture, source, target, {}, tint});
    }
}

void Blitter::warp(const Texture& texture, SDL_Rect source, const std::array<ImVec2, 4>& corners,
                   ImU32 tint) {
    add({&texture, source, {}, corners, tint});
}

void Blitter::add(const Blit& blit) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVector<ImDrawCmd>& commands = list.CmdBuffer;
    const bool continuesRun = !runs_.empty() && commands.Size >= 2 &&
                              commands.back().ElemCount == 0 &&
                              commands[commands.Size - 2].UserCallbackData == &runs_.back();
    if (!continuesRun) {
        list.AddCallback(render, &runs_.emplace_back(Run{this, blits_.size(), 0}));
    }
    blits_.push_back(blit);
    ++runs_.back().count;
}

void Blitter::render(const ImDrawList* /*list*/, const ImDrawCmd* command) {
    const Run& run = *static_cast<const Run*>(command->UserCallbackData);
    for (const Blit& blit : std::span(run.blitter->blits_).subspan(run.first, run.count)) {
        blit.target.w > 0 ? run.blitter->renderCopy(blit) : run.blitter->renderWarp(blit);
    }
}

void Blitter::renderCopy(const Blit& blit) const {
    // SDL multiplies by the density again, and then cuts off the fraction.
    const auto units = [&](int pixels) { return (static_cast<float>(pixels) + 0.002F) / density_; };
    const SDL_FRect target{units(blit.target.x), units(blit.target.y), units(blit.target.w),
                           units(blit.target.h)};
    const auto tint = std::bit_cast<SDL_Color>(blit.tint);
    SDL_Texture* const texture = blit.texture->handle.get();
    SDL_SetTextureColorMod(texture, tint.r, tint.g, tint.b);
    SDL_SetTextureAlphaMod(texture, tint.a);
    SDL_RenderCopyF(renderer_, texture, &blit.source, &target);
}

void Blitter::renderWarp(const Blit& blit) const {
    // SDL's software triangles cut off the fraction of a texture coordinate, and may then take one
    // from the highest. The texture's further column and row make up for that.
    static const bool dropsLast = trianglesDropLastTexel();
    const auto coordinate = [&](int texel, bool isEnd, int size) {
        const float nudge = (isEnd && dropsLast ? 1.0F : 0.0F) + 0.25F;
        return std::min(1.0F, (static_cast<float>(texel) + (isSoftware_ ? nudge : 0.0F)) /
                                  static_cast<float>(size + 1));
    };
    const auto vertex = [&](std::size_t corner) {
        const bool isRight = corner == 1 || corner == 2;
        const bool isLow = corner >= 2;
        const ImVec2 place = blit.corners.at(corner);
        return SDL_Vertex{
            {place.x / density_, place.y / density_},
            std::bit_cast<SDL_Color>(blit.tint),
            {coordinate(blit.source.x + (isRight ? blit.source.w : 0), isRight,
                        blit.texture->width),
             coordinate(blit.source.y + (isLow ? blit.source.h : 0), isLow, blit.texture->height)}};
    };
    // One at a time, or SDL would join them into an upright rectangle.
    for (const std::size_t side : {std::size_t{1}, std::size_t{3}}) {
        const std::array triangle{vertex(0), vertex(side), vertex(2)};
        SDL_RenderGeometry(renderer_, blit.texture->handle.get(), triangle.data(), 3, nullptr, 0);
    }
}

}  // namespace graft::sandbox
