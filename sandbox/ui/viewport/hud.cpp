#include "ui/viewport/hud.hpp"

#include <graft/host/text_file.hpp>

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Where something is fixed. All is in real pixels.
class Anchorage {
public:
    Anchorage(const SDL_Rect& view, core::Anchor anchor, Vec3 offset) {
        const std::div_t cell = std::div(static_cast<int>(anchor), 3);
        const auto height = static_cast<float>(view.h);
        share_ = {static_cast<float>(cell.rem) / 2, static_cast<float>(cell.quot) / 2};
        point_ = {
            static_cast<float>(view.x) + share_.x * static_cast<float>(view.w) + offset.x * height,
            static_cast<float>(view.y) + (share_.y - offset.y) * height};
    }

    /// False if a plain write has put it far away, or nowhere.
    bool isNear() const { return std::abs(point_.x) + std::abs(point_.y) < 1e6F; }
    float leftFor(float width) const { return std::round(point_.x - share_.x * width); }
    float topFor(float height) const { return std::round(point_.y - share_.y * height); }

private:
    ImVec2 share_;
    ImVec2 point_;
};

void paintBar(const core::ScreenBar& bar, const SDL_Rect& view, float density) {
    const Anchorage anchorage(view, bar.anchor, bar.offset);
    if (!(anchorage.isNear() && bar.size.x > 0 && bar.size.y > 0 &&
          bar.size.x + bar.size.y < 1e6F)) {
        return;
    }
    const auto pixels = [&](float length) {
        return std::max(1.0F, std::round(length * static_cast<float>(view.h)));
    };
    const ImVec2 size{pixels(bar.size.x), pixels(bar.size.y)};
    const auto fill = [&](float left, float top, float right, float bottom,
                          const core::Color& colour) {
        const auto point = [&](float x, float y) {
            return ImVec2(
                std::clamp(x, static_cast<float>(view.x), static_cast<float>(view.x + view.w)) /
                    density,
                std::clamp(y, static_cast<float>(view.y), static_cast<float>(view.y + view.h)) /
                    density);
        };
        if (left < right && top < bottom) {
            ImGui::GetWindowDrawList()->AddRectFilled(point(left, top), point(right, bottom),
                                                      packed(colour));
        }
    };
    const float left = anchorage.leftFor(size.x);
    const float top = anchorage.topFor(size.y);
    const float right = left + size.x;
    const float bottom = top + size.y;
    const float level = left + (bar.value > 0 ? std::ceil(std::min(bar.value, 1.0F) * size.x) : 0);
    const float rim = std::max(1.0F, std::round(static_cast<float>(view.h) / 250));
    // No two overlap, since both colours may be translucent.
    fill(left, top, level, bottom, bar.color);
    fill(level, top, right + rim, bottom, bar.background);
    fill(left - rim, top, left, bottom, bar.background);
    fill(left - rim, top - rim, right + rim, top, bar.background);
    fill(left - rim, bottom, right + rim, bottom + rim, bar.background);
}

std::vector<std::u16string> linesOfScreenText(std::string_view text) {
    std::vector<std::u16string> lines(1);
    for (const char16_t letter : host::toUtf16(text)) {
        letter == u'\n' ? void(lines.emplace_back()) : lines.back().push_back(letter);
    }
    return lines;
}

void paintScreenText(std::string_view text, const Anchorage& anchorage, float wanted,
                     const core::Color& colour, const SDL_Rect& view, Lettering& lettering) {
    constexpr int smallest = 6;
    constexpr int largest = 1024;
    const std::vector<std::u16string> lines = linesOfScreenText(text);
    int height = std::clamp(static_cast<int>(std::lround(wanted * static_cast<float>(view.h))),
                            smallest, largest);
    float widest = 0;
    for (const std::u16string& line : lines) {
        widest = std::max(widest, lettering.widthOf(line, height));
    }
    if (const float room = 0.96F * static_cast<float>(view.w); widest > room) {
        height = std::max(smallest, static_cast<int>(static_cast<float>(height) * room / widest));
    }
    const bool isDark = 0.3F * colour.r + 0.6F * colour.g + 0.1F * colour.b < 0.25F;
    const float shade = isDark ? 1 : 0;
    // The outline lies under the letters too, so it fades faster than they do.
    const ImU32 outline = packed({shade, shade, shade, 0.9F * colour.a * colour.a});
    const int top = static_cast<int>(
        anchorage.topFor(static_cast<float>(height) * static_cast<float>(lines.size())));
    for (const Lettering::Layer layer : {Lettering::Layer::outline, Lettering::Layer::fill}) {
        int y = top;
        for (const std::u16string& line : lines) {
            const int x = static_cast<int>(anchorage.leftFor(lettering.widthOf(line, height)));
            lettering.draw(line, height, {x, std::exchange(y, y + height)}, view, layer,
                           layer == Lettering::Layer::fill ? packed(colour) : outline);
        }
    }
}

}  // namespace

void paintHud(const tools::Picture& picture, const Canvas& canvas, Media& media) {
    const float density = media.blitter().density();
    const auto pixels = [&](float units) { return static_cast<int>(std::lround(units * density)); };
    const SDL_Rect view{pixels(canvas.corner().x), pixels(canvas.corner().y),
                        pixels(canvas.size().x), pixels(canvas.size().y)};
    for (const core::ScreenBar& bar : picture.bars) {
        paintBar(bar, view, density);
    }
    for (const core::ScreenText& text : picture.texts) {
        if (const Anchorage anchorage(view, text.anchor, text.offset);
            anchorage.isNear() && !text.text.empty() && text.height > 0) {
            paintScreenText(text.text, anchorage, std::min(text.height, 1.0F), text.color, view,
                            media.lettering());
        }
    }
}

}  // namespace graft::sandbox
