#pragma once

#include "ui/media/media.hpp"
#include "ui/viewport/canvas.hpp"

namespace graft::sandbox {

/// Draws a picture of a World on a canvas, once.
class Painter {
public:
    Painter(const Canvas& canvas, const tools::Picture& picture)
        : canvas_(&canvas), picture_(&picture) {}

    /// In this order.
    void paintGround(bool withGrid) const;
    void paintShapes(Media& media);
    void paintParticles();
    void paintCaptions() const;
    void paintWires() const;
    void paintMarker() const;

private:
    void paintGlow(const tools::Lamp& lamp) const;
    void paintGrid() const;
    core::Color lit(const tools::Figure& figure) const;
    void paint(const tools::Figure& figure, ImU32 colour);
    /// Its corners, or enough points of its curve for the canvas.
    std::span<const Vec3> outlineOf(const tools::Figure& figure);

    const Canvas* canvas_;
    const tools::Picture* picture_;
    ImDrawList* list_ = ImGui::GetWindowDrawList();
    std::vector<Vec3> points_;
};

}  // namespace graft::sandbox
