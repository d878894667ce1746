#include "ui/media/textures.hpp"

#include <vector>

namespace graft::sandbox {
namespace {

constexpr std::size_t mostTextureBytes = std::size_t{512} << 20U;

/// A driver spends at least a page on the smallest texture.
std::size_t costOfTexture(int width, int height) {
    constexpr std::size_t page = 4096;
    return page +
           sizeof(ImU32) * static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
}

ImU32 averageOf(std::span<const ImU32> pixels) {
    constexpr std::size_t mostSamples = 4093;
    std::array<std::uint64_t, 4> sums{};
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < pixels.size(); i += 1 + pixels.size() / mostSamples, ++count) {
        const std::uint64_t alpha = pixels[i] >> 24U;
        sums[0] += alpha * (pixels[i] & 0xffU);
        sums[1] += alpha * (pixels[i] >> 8U & 0xffU);
        sums[2] += alpha * (pixels[i] >> 16U & 0xffU);
        sums[3] += alpha;
    }
    return count == 0 || sums[3] == 0
               ? 0
               : IM_COL32(sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3], sums[3] / count);
}

}  // namespace

void Textures::beginDrawing(SDL_Renderer* renderer) {
    constexpr std::uint64_t longestIdle = 600;
    renderer_ = renderer;
    const std::uint64_t before = std::exchange(drawn_, clock_->now);
    const bool isTight = bytes_ > mostTextureBytes / 2;
    std::erase_if(entries_, [&](const auto& keyed) {
        const Entry& entry = keyed.second;
        const bool goes = entry.used < before && (isTight || drawn_ - entry.used > longestIdle);
        bytes_ -= goes ? costOfTexture(entry.texture.width, entry.texture.height) : 0;
        return goes;
    });
}

bool Textures::hasRoomFor(int width, int height) {
    const bool fits = bytes_ + costOfTexture(width, height) <= mostTextureBytes;
    if (!fits) {
        complain("the frames and letters in view would take more than 512 MiB");
    }
    return fits;
}

Texture Textures::upload(std::span<const ImU32> pixels, int width, int height, bool smooth) {
    bytes_ += costOfTexture(width, height);
    Texture texture{.width = width, .height = height, .average = averageOf(pixels)};
    texture.handle.reset(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32,
                                           SDL_TEXTUREACCESS_STATIC, width + 1, height + 1));
    if (!texture.handle) {
        complain(SDL_GetError());
        return texture;
    }
    const auto columns = static_cast<std::size_t>(width);
    std::vector<ImU32> padded;
    padded.reserve((columns + 1) * static_cast<std::size_t>(height + 1));
    for (int y = 0; y <= height; ++y) {
        const auto row =
            pixels.subspan(static_cast<std::size_t>(std::min(y, height - 1)) * columns, columns);
        padded.insert(padded.end(), row.begin(), row.end());
        padded.push_back(row.back());
    }
    SDL_UpdateTexture(texture.handle.get(), nullptr, padded.data(), 4 * (width + 1));
    SDL_SetTextureBlendMode(texture.handle.get(), SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture.handle.get(),
                            smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    return texture;
}

void Textures::complain(const std::string& problem) {
    if (std::exchange(logged_, problem) != problem) {
        files_->log("a sprite or a text is not drawn: " + problem, LogLevel::error);
    }
}

}  // namespace graft::sandbox
