#pragma once

#include "ui/media/media.hpp"
#include "ui/viewport/scenery.hpp"

namespace graft::sandbox {

/// Draws a World's scenery on a canvas, once.
class Painter {
public:
    Painter(const Canvas& canvas, Scenery& scenery);

    /// In this order.
    void paintGround(bool withGrid) const;
    void paintShapes(GraftActor selected, Media& media);
    void paintParticles();
    void paintCaptions() const;
    void paintMarker(GraftActor selected) const;

    /// The number of figures in view that were too many to draw.
    std::size_t leftOut() const { return leftOut_; }

private:
    void paintGlow(const Lamp& lamp) const;
    void paintGrid() const;
    core::Color lit(const Figure& figure) const;
    void paint(const Figure& figure, ImU32 colour);
    /// Only every n-th of `count` figures is drawn. Returns n.
    std::size_t strideFor(std::size_t count);

    const Canvas* canvas_;
    Scenery* scenery_;
    ImDrawList* list_ = ImGui::GetWindowDrawList();
    core::Look look_;
    std::vector<Lamp> lamps_;
    std::vector<Vec3> points_;
    std::size_t leftOut_ = 0;
    /// The selection's outline is large enough to be seen without a marker.
    bool isSelectionVisible_ = false;
};

}  // namespace graft::sandbox
