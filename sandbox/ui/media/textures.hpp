#pragma once

#include "ui/media/asset_cache.hpp"

#include <SDL.h>
#include <imgui.h>

#include <array>
#include <span>

namespace graft::sandbox {

/// A frame of a sheet, or a glyph. Each has a texture to itself, so that no neighbour bleeds in.
struct Texture {
    /// It has a further column and row, which repeat the last; see Blitter. Null if the renderer
    /// has refused it.
    std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)> handle{nullptr, SDL_DestroyTexture};
    int width = 0;
    int height = 0;
    /// What it looks like from far away.
    ImU32 average = 0;
};

/// The textures that the viewport has lately drawn.
class Textures {
public:
    /// All that the pixels depend on.
    using Key = std::array<std::uint32_t, 5>;

    Textures(AssetFiles& files, const CacheClock& clock) : files_(&files), clock_(&clock) {}

    /// Call it before each drawing. Until the next call, no texture is destroyed.
    void beginDrawing(SDL_Renderer* renderer);

    /// Calls `draw()` for the pixels, row by row, unless it has the texture. Null, and logged once,
    /// if it cannot be made.
    template <class Draw>
    const Texture* find(const Key& key, int width, int height, bool smooth, Draw draw) {
        auto found = entries_.find(key);
        if (found == entries_.end()) {
            if (!hasRoomFor(width, height)) {
                return nullptr;
            }
            found = entries_.emplace(key, Entry{upload(draw(), width, height, smooth)}).first;
        }
        found->second.used = clock_->now;
        return found->second.texture.handle ? &found->second.texture : nullptr;
    }

    std::size_t size() const { return entries_.size(); }

private:
    struct Entry {
        Texture texture;
        std::uint64_t used = 0;
    };

    bool hasRoomFor(int width, int height);
    Texture upload(std::span<const ImU32> pixels, int width, int height, bool smooth);
    void complain(const std::string& problem);

    AssetFiles* files_;
    const CacheClock* clock_;
    SDL_Renderer* renderer_ = nullptr;
    std::map<Key, Entry> entries_;
    std::size_t bytes_ = 0;
    std::uint64_t drawn_ = 0;
    std::string logged_;
};

}  // namespace graft::sandbox
