#include "ui/viewport/hud.hpp"

#include <graft/host/text_file.hpp>

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Where something is fixed. All is in real pixels.
class Anchorage {
public:
    /// `fields` are the anchor and the offset's X and Y.
    Anchorage(const SDL_Rect& view, const float* fields) {
        const int anchor = fields[0] >= 0 && fields[0] <= 8 ? static_cast<int>(fields[0]) : 0;
        const std::div_t cell = std::div(anchor, 3);
        const auto height = static_cast<float>(view.h);
        share_ = {static_cast<float>(cell.rem) / 2, static_cast<float>(cell.quot) / 2};
        point_ = {
            static_cast<float>(view.x) + share_.x * static_cast<float>(view.w) + fields[1] * height,
            static_cast<float>(view.y) + (share_.y - fields[2]) * height};
    }

    /// False if a plain write has put it far away, or nowhere.
    bool isNear() const { return std::abs(point_.x) + std::abs(point_.y) < 1e6F; }
    float leftFor(float width) const { return std::round(point_.x - share_.x * width); }
    float topFor(float height) const { return std::round(point_.y - share_.y * height); }

private:
    ImVec2 share_;
    ImVec2 point_;
};

/// Calls `visit(actor, anchorage, numbers)` for the first few actors on which `type` runs.
/// `numbers` are its fields at `paths`.
template <class Visitor>
void forEachAnchored(const host::World& world, const SDL_Rect& view, std::string_view type,
                     std::initializer_list<std::string_view> paths, Visitor visit) {
    constexpr std::size_t most = 256;
    std::vector<host::Survey::Quantity> quantities{
        {type, "anchor"}, {type, "offset.x"}, {type, "offset.y"}};
    const std::size_t placing = quantities.size();
    for (const std::string_view path : paths) {
        quantities.push_back({type, path});
    }
    host::Survey::Samples samples;
    host::Survey(world).sample(type, quantities, samples);
    for (std::size_t i = 0; i < std::min(samples.actors.size(), most); ++i) {
        const float* row = &samples.numbers[i * quantities.size()];
        if (const Anchorage anchorage(view, row); anchorage.isNear()) {
            visit(samples.actors[i], anchorage, row + placing);
        }
    }
}

struct Gauge {
    float value;
    ImVec2 size;
    ImU32 colour;
    ImU32 background;
    float order;
    Anchorage anchorage;
};

void paintGauge(const Gauge& bar, const SDL_Rect& view, float density) {
    const auto fill = [&](float left, float top, float right, float bottom, ImU32 colour) {
        const auto point = [&](float x, float y) {
            return ImVec2(
                std::clamp(x, static_cast<float>(view.x), static_cast<float>(view.x + view.w)) /
                    density,
                std::clamp(y, static_cast<float>(view.y), static_cast<float>(view.y + view.h)) /
                    density);
        };
        if (left < right && top < bottom) {
            ImGui::GetWindowDrawList()->AddRectFilled(point(left, top), point(right, bottom),
                                                      colour);
        }
    };
    const float left = bar.anchorage.leftFor(bar.size.x);
    const float top = bar.anchorage.topFor(bar.size.y);
    const float right = left + bar.size.x;
    const float bottom = top + bar.size.y;
    const float level =
        left + (bar.value > 0 ? std::ceil(std::min(bar.value, 1.0F) * bar.size.x) : 0);
    const float rim = std::max(1.0F, std::round(static_cast<float>(view.h) / 250));
    // No two overlap, since both colours may be translucent.
    fill(left, top, level, bottom, bar.colour);
    fill(level, top, right + rim, bottom, bar.background);
    fill(left - rim, top, left, bottom, bar.background);
    fill(left - rim, top - rim, right + rim, top, bar.background);
    fill(left - rim, bottom, right + rim, bottom + rim, bar.background);
}

void paintGauges(const host::World& world, const SDL_Rect& view, float density) {
    std::vector<Gauge> bars;
    forEachAnchored(world, view, typeName<core::ScreenBar>(),
                    {"value", "size.x", "size.y", "color.r", "color.g", "color.b", "color.a",
                     "background.r", "background.g", "background.b", "background.a", "order"},
                    [&](GraftActor, const Anchorage& anchorage, const float* n) {
                        const auto pixels = [&](float length) {
                            return std::max(1.0F, std::round(length * static_cast<float>(view.h)));
                        };
                        if (n[1] > 0 && n[2] > 0 && n[1] + n[2] < 1e6F && std::isfinite(n[11])) {
                            bars.push_back({n[0],
                                            {pixels(n[1]), pixels(n[2])},
                                            packed({n[3], n[4], n[5], n[6]}),
                                            packed({n[7], n[8], n[9], n[10]}),
                                            n[11],
                                            anchorage});
                        }
                    });
    std::ranges::stable_sort(bars, {}, &Gauge::order);
    for (const Gauge& bar : bars) {
        paintGauge(bar, view, density);
    }
}

std::vector<std::u16string> linesOfScreenText(std::string_view text) {
    constexpr std::size_t longest = 4000;
    std::vector<std::u16string> lines(1);
    for (const char16_t letter : host::toUtf16(text.substr(0, longest))) {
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

void paintHud(const host::World& world, const Canvas& canvas, Media& media) {
    const float density = media.blitter().density();
    const auto pixels = [&](float units) { return static_cast<int>(std::lround(units * density)); };
    const SDL_Rect view{pixels(canvas.corner().x), pixels(canvas.corner().y),
                        pixels(canvas.size().x), pixels(canvas.size().y)};
    paintGauges(world, view, density);
    constexpr std::string_view type = typeName<core::ScreenText>();
    forEachAnchored(world, view, type, {"height", "color.r", "color.g", "color.b", "color.a"},
                    [&](GraftActor actor, const Anchorage& anchorage, const float* n) {
                        const host::Result<host::Value> text = world.get(actor, type, "text");
                        const std::string* words = text ? text->as<std::string>() : nullptr;
                        if (words != nullptr && !words->empty() && n[0] > 0) {
                            paintScreenText(*words, anchorage, std::min(n[0], 1.0F),
                                            {n[1], n[2], n[3], n[4]}, view, media.lettering());
                        }
                    });
}

}  // namespace graft::sandbox
