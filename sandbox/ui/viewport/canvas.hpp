#pragma once

#include <graft/tools/picture.hpp>

#include <imgui.h>

#include <span>
#include <vector>

namespace graft::sandbox {

/// The viewport's rectangle, and the part of the World's XY plane that it shows.
class Canvas {
public:
    Canvas() = default;
    /// It shows `height` units around `centre`.
    Canvas(ImVec2 corner, ImVec2 size, Vec3 centre, float height);

    ImVec2 corner() const { return corner_; }
    ImVec2 size() const { return size_; }
    /// The units of the screen to one of the World.
    float magnification() const { return magnification_; }

    ImVec2 onScreen(Vec3 point) const {
        return {middle_.x + (point.x - centre_.x) * magnification_,
                middle_.y - (point.y - centre_.y) * magnification_};
    }
    Vec3 inWorld(ImVec2 point) const;

    /// Whether any of the circle may be visible. False for a NaN.
    bool shows(Vec3 centre, float radius) const {
        return (std::abs(centre.x - centre_.x) - radius) * magnification_ <= size_.x / 2 &&
               (std::abs(centre.y - centre_.y) - radius) * magnification_ <= size_.y / 2;
    }

    /// Each takes a convex outline in the World, of any size.
    void fill(std::span<const Vec3> outline, ImU32 colour) const;
    void stroke(std::span<const Vec3> outline, ImU32 colour, float thickness) const;

private:
    /// Cut off just outside the rectangle, since a renderer's coordinates have a limit; clockwise.
    std::vector<ImVec2>& pathOf(std::span<const Vec3> outline) const;

    ImVec2 corner_;
    ImVec2 size_;
    ImVec2 middle_;
    Vec3 centre_;
    float magnification_ = 1;
    mutable std::vector<ImVec2> path_;
    mutable std::vector<ImVec2> scratch_;
};

inline ImU32 packed(const core::Color& colour) {
    const auto part = [](float value) { return std::isnan(value) ? 1 : value; };
    return ImGui::ColorConvertFloat4ToU32(
        {part(colour.r), part(colour.g), part(colour.b), part(colour.a)});
}

}  // namespace graft::sandbox
