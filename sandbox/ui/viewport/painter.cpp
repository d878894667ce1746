#include "ui/viewport/painter.hpp"

#include "ui/theme.hpp"
#include "ui/viewport/sprite_painter.hpp"

#include <algorithm>
#include <array>

namespace graft::sandbox {
namespace {

using tools::Figure;
using tools::Lamp;

/// From 1 at a lamp to 0 where it does not reach.
float strengthAt(const Lamp& lamp, Vec3 point) {
    if (lamp.light.kind == core::LightKind::sun) {
        return 1;
    }
    const Vec3 way{point.x - lamp.pose.position.x, point.y - lamp.pose.position.y, 0};
    const float left = std::max(0.0F, 1 - core::length(way) / lamp.light.range);
    const bool isOutsideCone =
        lamp.light.kind == core::LightKind::spot && left > 0 &&
        dot(core::direction(way), core::rotated({1, 0, 0}, lamp.pose.rotation)) <
            std::cos(lamp.light.cone * core::radiansPerDegree / 2);
    return isOutsideCone ? 0 : left;
}

}  // namespace

void Painter::paintGround(bool withGrid) const {
    const ImVec2 corner = canvas_->corner();
    list_->AddRectFilled(corner, {corner.x + canvas_->size().x, corner.y + canvas_->size().y},
                         packed(picture_->look.background) | IM_COL32_A_MASK);
    for (const Lamp& lamp : picture_->lamps) {
        paintGlow(lamp);
    }
    if (withGrid) {
        paintGrid();
    }
}

// A fan whose colour fades toward its rim.
void Painter::paintGlow(const Lamp& lamp) const {
    constexpr int sides = 48;
    constexpr float largest = 8000;
    const float radius = lamp.light.range * canvas_->magnification();
    if (lamp.light.kind == core::LightKind::sun || !(radius < largest) ||
        !std::isfinite(lamp.pose.rotation.z + lamp.light.cone)) {
        return;
    }
    core::Color colour = lamp.light.color;
    colour.a = std::min(0.6F, 0.22F * lamp.light.intensity * picture_->look.lights);
    const ImVec2 centre = canvas_->onScreen(lamp.pose.position);
    const ImVec2 solid = ImGui::GetFontTexUvWhitePixel();
    const float cone = lamp.light.kind == core::LightKind::spot ? lamp.light.cone : 360;
    const auto rim = [&](int side) {
        const float angle =
            (lamp.pose.rotation.z + cone * (static_cast<float>(side) / sides - 0.5F)) *
            core::radiansPerDegree;
        return ImVec2(centre.x + radius * std::cos(angle), centre.y - radius * std::sin(angle));
    };
    list_->PrimReserve(3 * sides, 3 * sides);
    for (int side = 0; side < sides; ++side) {
        list_->PrimVtx(centre, solid, packed(colour));
        list_->PrimVtx(rim(side), solid, packed(colour) & ~IM_COL32_A_MASK);
        list_->PrimVtx(rim(side + 1), solid, packed(colour) & ~IM_COL32_A_MASK);
    }
}

void Painter::paintGrid() const {
    constexpr ImU32 faint = IM_COL32(128, 140, 170, 28);
    const float step = std::pow(10.0F, std::ceil(std::log10(em(1) / canvas_->magnification())));
    const float spacing = step * canvas_->magnification();
    const ImVec2 low = canvas_->corner();
    const ImVec2 high{low.x + canvas_->size().x, low.y + canvas_->size().y};
    const Vec3 first = canvas_->inWorld(low);
    const ImVec2 start =
        canvas_->onScreen({std::ceil(first.x / step) * step, std::floor(first.y / step) * step, 0});
    for (int line = 0;
         line < static_cast<int>(std::max(canvas_->size().x, canvas_->size().y) / spacing) + 1;
         ++line) {
        const float x =
            std::clamp(std::floor(start.x + static_cast<float>(line) * spacing), low.x - 1, high.x);
        const float y =
            std::clamp(std::floor(start.y + static_cast<float>(line) * spacing), low.y - 1, high.y);
        list_->AddRectFilled({x, low.y}, {x + 1, high.y}, faint);
        list_->AddRectFilled({low.x, y}, {high.x, y + 1}, faint);
    }
}

core::Color Painter::lit(const Figure& figure) const {
    core::Color light = picture_->look.ambient;
    for (const Lamp& lamp : picture_->lamps) {
        const float strength =
            strengthAt(lamp, figure.centre) * lamp.light.intensity * picture_->look.lights;
        light = {light.r + lamp.light.color.r * strength, light.g + lamp.light.color.g * strength,
                 light.b + lamp.light.color.b * strength};
    }
    constexpr float brightest = 1.25F;
    return {figure.colour.r * std::min(light.r, brightest),
            figure.colour.g * std::min(light.g, brightest),
            figure.colour.b * std::min(light.b, brightest), figure.colour.a};
}

void Painter::paint(const Figure& figure, ImU32 colour) {
    constexpr float smallest = 4;
    const float radius = figure.radius() * canvas_->magnification();
    if (radius >= smallest) {
        // Smoothed edges would show as seams between upright boxes.
        const ImDrawListFlags flags = list_->Flags;
        const bool isUpright =
            figure.form == core::Form::box && figure.right.y == 0 && figure.up.x == 0;
        list_->Flags &= isUpright ? ~ImDrawListFlags_AntiAliasedFill : flags;
        canvas_->fill(outlineOf(figure), colour);
        list_->Flags = flags;
        return;
    }
    const ImVec2 centre = canvas_->onScreen(figure.centre);
    const float side = std::max(1.0F, std::round(radius));
    const ImVec2 corner{std::round(centre.x - side / 2), std::round(centre.y - side / 2)};
    list_->AddRectFilled(corner, {corner.x + side, corner.y + side}, colour);
}

std::span<const Vec3> Painter::outlineOf(const Figure& figure) {
    const Vec3 centre = figure.centre;
    const Vec3 right = figure.right;
    const Vec3 up = figure.up;
    if (figure.form == core::Form::box) {
        points_.assign(
            {centre + right + up, centre + right - up, centre - right - up, centre - right + up});
    } else if (figure.form == core::Form::wedge) {
        points_.assign({centre + right, centre - right - up, centre - right + up});
    } else {
        points_.resize(static_cast<std::size_t>(
            std::clamp(4 * std::sqrt(figure.radius() * canvas_->magnification()), 6.0F, 96.0F)));
        for (std::size_t i = 0; i < points_.size(); ++i) {
            const float angle = 360 * core::radiansPerDegree * static_cast<float>(i) /
                                static_cast<float>(points_.size());
            points_[i] = centre + right * std::cos(angle) - up * std::sin(angle);
        }
    }
    return points_;
}

void Painter::paintShapes(Media& media) {
    SpritePainter sprites(*canvas_, media);
    for (const Figure& figure : picture_->shapes) {
        const ImU32 colour = packed(lit(figure));
        if (const std::optional<ImU32> flat =
                figure.sprite != 0
                    ? sprites.paint(figure, picture_->sprites[figure.sprite - 1], colour)
                    : colour) {
            paint(figure, *flat);
        }
    }
    if (picture_->selection) {
        canvas_->stroke(outlineOf(*picture_->selection), IM_COL32_WHITE, em(0.14F));
    }
}

void Painter::paintParticles() {
    for (const Figure& figure : picture_->particles) {
        paint(figure, packed(figure.colour));
    }
}

void Painter::paintWires() const {
    for (const tools::Wire& wire : picture_->wires) {
        canvas_->stroke(wire.points, packed(wire.colour), 1);
    }
}

void Painter::paintCaptions() const {
    constexpr float smallest = 4;
    constexpr float largest = 600;
    for (const auto& [text, position] : picture_->captions) {
        float size = text.height * canvas_->magnification();
        if (!(size >= smallest && size <= largest)) {
            continue;
        }
        // Glyphs are sharpest at their own size.
        const bool isSmall = size < em(1.4F);
        ImFont* font = fontOf(isSmall ? Font::text : Font::large);
        size = isSmall && size > em(0.8F) ? ImGui::GetFontSize() : size;
        const char* const end = text.text.data() + text.text.size();
        const ImVec2 extent = font->CalcTextSizeA(size, FLT_MAX, 0, text.text.data(), end);
        const ImVec2 anchor = canvas_->onScreen(position);
        list_->AddText(
            font, size,
            {anchor.x - extent.x * static_cast<float>(text.align) / 2, anchor.y - extent.y / 2},
            packed(text.color), text.text.data(), end);
    }
}

void Painter::paintMarker() const {
    // A large outline is seen without a marker.
    const bool isSeen =
        picture_->selection && picture_->selection->radius() * canvas_->magnification() > em(1.3F);
    if (!isSeen && picture_->selectedAt && canvas_->shows(*picture_->selectedAt, 0)) {
        list_->AddCircle(canvas_->onScreen(*picture_->selectedAt), em(1.3F), palette::accent, 32,
                         em(0.1F));
    }
}

}  // namespace graft::sandbox
