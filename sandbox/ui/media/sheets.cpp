#include "ui/media/sheets.hpp"

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Blending also takes in the colour of a clear pixel, which is mostly black and would show as a
/// dark rim. So each gets the colour of a visible neighbour.
void colourClearPixels(std::vector<ImU32>& pixels, std::size_t width) {
    const std::size_t height = pixels.size() / width;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const std::size_t x = i % width;
        const std::size_t y = i / width;
        for (std::size_t near = 0; near < 9 && (pixels[i] & IM_COL32_A_MASK) == 0; ++near) {
            // Beyond the left or the top edge, these wrap around to large numbers.
            const std::size_t column = x + near % 3 - 1;
            const std::size_t row = y + near / 3 - 1;
            if (column < width && row < height &&
                (pixels[row * width + column] & IM_COL32_A_MASK) != 0) {
                pixels[i] = pixels[row * width + column] & ~IM_COL32_A_MASK;
                break;
            }
        }
    }
}

std::vector<ImU32> pixelsIn(const Image& image, SDL_Rect area, bool flipX, bool flipY) {
    std::vector<ImU32> pixels;
    pixels.reserve(static_cast<std::size_t>(area.w) * static_cast<std::size_t>(area.h));
    for (int y = 0; y < area.h; ++y) {
        const std::ptrdiff_t row = area.y + (flipY ? area.h - 1 - y : y);
        const auto first = image.pixels.begin() + row * image.width + area.x;
        pixels.insert(pixels.end(), first, first + area.w);
        if (flipX) {
            std::reverse(pixels.end() - area.w, pixels.end());
        }
    }
    return pixels;
}

}  // namespace

Sheets::Frame Sheets::frameOf(const core::Sprite& sprite, bool flipX, bool flipY) {
    const auto image = sprite.image.empty() ? nullptr : images_.find<Image>(sprite.image);
    if (const Texture* texture =
            image && hasFrames(*image, sprite) ? cut(*image, sprite, flipX, flipY) : nullptr) {
        return {texture, false};
    }
    return {cut(*placeholder_, {}, false, false), true};
}

bool Sheets::hasFrames(const Image& image, const core::Sprite& sprite) {
    const bool fits = std::cmp_less_equal(sprite.columns, image.width) &&
                      std::cmp_less_equal(sprite.rows, image.height);
    if (!fits && tooSmall_.insert(image.serial).second) {
        files_->log("the image " + sprite.image + " has " + std::to_string(image.width) + " by " +
                        std::to_string(image.height) + " pixels, too few for " +
                        std::to_string(sprite.columns) + " by " + std::to_string(sprite.rows) +
                        " frames",
                    LogLevel::error);
    }
    return fits;
}

const Texture* Sheets::cut(const Image& image, const core::Sprite& sprite, bool flipX, bool flipY) {
    const std::uint32_t frame = sprite.frame % (sprite.columns * sprite.rows);
    const int width = image.width / static_cast<int>(sprite.columns);
    const int height = image.height / static_cast<int>(sprite.rows);
    const std::uint32_t manner = (flipX ? 1U : 0U) | (flipY ? 2U : 0U) | (sprite.smooth ? 4U : 0U);
    const auto draw = [&] {
        std::vector<ImU32> pixels =
            pixelsIn(image,
                     {static_cast<int>(frame % sprite.columns) * width,
                      static_cast<int>(frame / sprite.columns) * height, width, height},
                     flipX, flipY);
        if (sprite.smooth) {
            colourClearPixels(pixels, static_cast<std::size_t>(width));
        }
        return pixels;
    };
    return textures_->find({image.serial, sprite.columns, sprite.rows, frame, manner}, width,
                           height, sprite.smooth, draw);
}

}  // namespace graft::sandbox
