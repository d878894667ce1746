#pragma once

#include "ui/media/textures.hpp"

#include <deque>
#include <vector>

namespace graft::sandbox {

/// Draws textures among what the current window of Dear ImGui draws. Places are in real pixels.
///
/// Dear ImGui's own images would not do: without a GPU, SDL rounds their texture coordinates, and
/// takes a quarter turn for none. So this calls SDL itself, as the draw list is rendered.
class Blitter {
public:
    /// Forgets the previous drawing. `density` is the pixels of one of Dear ImGui's units.
    void beginDrawing(SDL_Renderer* renderer, float density);
    float density() const { return density_; }

    void copy(const Texture& texture, SDL_Rect source, SDL_Rect target, ImU32 tint);
    /// The corners go round, beginning with the source's top left and top right.
    void warp(const Texture& texture, SDL_Rect source, const std::array<ImVec2, 4>& corners,
              ImU32 tint);

    /// How many more one drawing should have.
    std::size_t room() const { return most - std::min(most, blits_.size()); }

private:
    static constexpr std::size_t most = 100'000;

    struct Blit {
        const Texture* texture;
        SDL_Rect source;
        /// Empty if the corners count.
        SDL_Rect target;
        std::array<ImVec2, 4> corners;
        ImU32 tint;
    };

    /// Blits with nothing else drawn between them.
    struct Run {
        const Blitter* blitter;
        std::size_t first;
        std::size_t count;
    };

    void add(const Blit& blit);
    static void render(const ImDrawList* list, const ImDrawCmd* command);
    void renderCopy(const Blit& blit) const;
    void renderWarp(const Blit& blit) const;

    SDL_Renderer* renderer_ = nullptr;
    float density_ = 1;
    bool isSoftware_ = false;
    std::vector<Blit> blits_;
    std::deque<Run> runs_;
};

}  // namespace graft::sandbox
