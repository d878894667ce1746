#pragma once

#include "ui/media/media.hpp"
#include "ui/viewport/canvas.hpp"

namespace graft::sandbox {

/// Draws the figures that have a sprite.
class SpritePainter {
public:
    SpritePainter(const Canvas& canvas, Media& media);

    /// If the figure or its tiles are too small or too many to draw, this gives the colour to fill
    /// it with instead.
    std::optional<ImU32> paint(const tools::Figure& figure, const core::Sprite& sprite, ImU32 tint);

private:
    /// In real pixels. Floats would round the shared edge of two sprites differently.
    struct Point {
        double x = 0;
        double y = 0;
    };

    /// A figure on the screen: its top left corner, and its two edges from there.
    struct Placement {
        Point corner;
        Point across;
        Point down;
        /// How often the frame fits along each.
        Point repeats;
    };

    /// Texels along one edge, and where they are drawn.
    struct Strip {
        int first;
        int count;
        double from;
        double to;
    };

    /// One edge of a figure, and the part of its line that is in view.
    struct Edge {
        double start;
        double length;
        double repeats;
        int texels;
        double low;
        double high;
    };

    Placement place(const tools::Figure& figure, bool isTiled) const;
    static void cutStrips(const Edge& edge, std::vector<Strip>& strips);
    static void shortenStrips(std::vector<Strip>& strips);
    bool paintUpright(const Placement& placed, const Texture& texture, ImU32 tint);
    bool paintTurned(const Placement& placed, const Texture& texture, ImU32 tint);

    Media* media_;
    Point low_;
    Point high_;
    /// The World's origin, and the pixels of one of its units.
    Point origin_;
    double scale_;
    std::vector<Strip> columns_;
    std::vector<Strip> rows_;
};

}  // namespace graft::sandbox
