#include "ui/media/lettering.hpp"

#include "ui/theme.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace graft::sandbox {
namespace {

/// Widens a glyph by `radius`. Two sweeps find each pixel's distance from it, whatever the radius.
void widenGlyph(std::vector<unsigned char>& coverage, int width, float radius) {
    constexpr float opaque = 255;
    const auto stride = static_cast<std::size_t>(width);
    std::vector<float> distance;
    distance.reserve(coverage.size());
    for (const unsigned char covered : coverage) {
        distance.push_back(covered != 0 ? 1 - static_cast<float>(covered) / opaque : FLT_MAX);
    }
    // The margin around the glyph keeps what wraps from one row to the next out of reach.
    for (int sweep = 0; sweep < 2; ++sweep) {
        for (std::size_t i = stride + 1; i < distance.size(); ++i) {
            const float straight = std::min(distance[i - 1], distance[i - stride]);
            const float slanted = std::min(distance[i - stride - 1], distance[i - stride + 1]);
            distance[i] =
                std::min({distance[i], straight + 1, slanted + std::numbers::sqrt2_v<float>});
        }
        std::ranges::reverse(distance);
    }
    std::ranges::transform(distance, coverage.begin(), [&](float away) {
        return static_cast<unsigned char>(opaque * std::clamp(radius + 1 - away, 0.0F, 1.0F));
    });
}

}  // namespace

const stbtt_fontinfo& Lettering::font() {
    if (file_.empty()) {
        file_ = readBoldFont();
        stbtt_InitFont(&font_, reinterpret_cast<const unsigned char*>(file_.data()), 0);
    }
    return font_;
}

float Lettering::scaleFor(int height) {
    return stbtt_ScaleForPixelHeight(&font(), static_cast<float>(height));
}

template <class Visitor>
float Lettering::layOut(std::u16string_view line, int height, Visitor visit) {
    const float scale = scaleFor(height);
    float x = 0;
    int previous = 0;
    for (const char16_t letter : line) {
        // The first half of a surrogate pair gives the sign for a missing letter.
        if ((letter < u' ' && letter != u'\t') || (letter >= 0xdc00 && letter <= 0xdfff)) {
            continue;
        }
        const int glyph = stbtt_FindGlyphIndex(&font_, std::max(letter, u' '));
        int advance = 0;
        stbtt_GetGlyphHMetrics(&font_, glyph, &advance, nullptr);
        x += std::round(scale * static_cast<float>(stbtt_GetGlyphKernAdvance(
                                    &font_, std::exchange(previous, glyph), glyph)));
        visit(glyph, static_cast<int>(x));
        x += std::round(scale * static_cast<float>(advance));
    }
    return x;
}

float Lettering::widthOf(std::u16string_view line, int height) {
    return layOut(line, height, [](int /*glyph*/, int /*x*/) {});
}

void Lettering::draw(std::u16string_view line, int height, SDL_Point corner, const SDL_Rect& clip,
                     Layer layer, ImU32 colour) {
    const float scale = scaleFor(height);
    const float radius = std::max(1.0F, static_cast<float>(height) / 18);
    const int margin = static_cast<int>(radius) + 2;
    int ascent = 0;
    stbtt_GetFontVMetrics(&font_, &ascent, nullptr, nullptr);
    const int baseline =
        corner.y + static_cast<int>(std::lround(scale * static_cast<float>(ascent)));
    layOut(line, height, [&](int glyph, int x) {
        SDL_Point low{};
        SDL_Point high{};
        stbtt_GetGlyphBitmapBox(&font_, glyph, scale, scale, &low.x, &low.y, &high.x, &high.y);
        const SDL_Rect area{corner.x + x + low.x - margin, baseline + low.y - margin,
                            high.x - low.x + 2 * margin, high.y - low.y + 2 * margin};
        if (high.x == low.x || SDL_HasIntersection(&area, &clip) == SDL_FALSE) {
            return;
        }
        const auto rasterise = [&] {
            std::vector<unsigned char> coverage(static_cast<std::size_t>(area.w) *
                                                static_cast<std::size_t>(area.h));
            stbtt_MakeGlyphBitmap(&font_, coverage.data() + std::ptrdiff_t{margin} * (area.w + 1),
                                  high.x - low.x, high.y - low.y, area.w, scale, scale, glyph);
            if (layer == Layer::outline) {
                widenGlyph(coverage, area.w, radius);
            }
            std::vector<ImU32> pixels(coverage.size());
            std::ranges::transform(coverage, pixels.begin(), [](unsigned char alpha) {
                return IM_COL32(255, 255, 255, alpha);
            });
            return pixels;
        };
        // No sheet has zero columns, so these keys are no frame's.
        const Textures::Key key{static_cast<std::uint32_t>(glyph), 0,
                                static_cast<std::uint32_t>(height),
                                static_cast<std::uint32_t>(layer), 0};
        if (const Texture* texture = textures_->find(key, area.w, area.h, false, rasterise)) {
            blitter_->copy(*texture, {0, 0, area.w, area.h}, area, colour);
        }
    });
}

}  // namespace graft::sandbox
