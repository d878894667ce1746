// A sprite is drawn as a grid of pieces: its tiles, cut to what is in view. SDL's own clipping
// would shift the texels, and its coordinates have a limit.
#include "ui/viewport/sprite_painter.hpp"

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Edges often lie at exactly half a pixel, where the least error would open a seam.
int snapToPixel(double place) {
    constexpr double bias = 0.513;
    return static_cast<int>(std::floor(place + bias));
}

ImU32 tinted(ImU32 colour, ImU32 tint) {
    ImU32 product = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        product |= (colour >> shift & 0xffU) * (tint >> shift & 0xffU) / 0xffU << shift;
    }
    return product;
}

}  // namespace

SpritePainter::SpritePainter(const Canvas& canvas, Media& media) : media_(&media) {
    const auto density = static_cast<double>(media.blitter().density());
    const auto inPixels = [&](ImVec2 point) {
        return Point{static_cast<double>(point.x) * density,
                     static_cast<double>(point.y) * density};
    };
    low_ = inPixels(canvas.corner());
    high_ = inPixels({canvas.corner().x + canvas.size().x, canvas.corner().y + canvas.size().y});
    origin_ = inPixels(canvas.onScreen({}));
    scale_ = static_cast<double>(canvas.magnification()) * density;
}

SpritePainter::Placement SpritePainter::place(const tools::Figure& figure, bool isTiled) const {
    const auto way = [&](Vec3 vector) {
        return Point{static_cast<double>(vector.x) * scale_,
                     static_cast<double>(-vector.y) * scale_};
    };
    const auto repeats = [&](Vec3 half) {
        return isTiled ? 2 * static_cast<double>(core::length(half)) : 1;
    };
    const Point centre = way(figure.centre);
    const Point right = way(figure.right);
    const Point up = way(figure.up);
    return {{origin_.x + centre.x - right.x + up.x, origin_.y + centre.y - right.y + up.y},
            {2 * right.x, 2 * right.y},
            {-2 * up.x, -2 * up.y},
            {repeats(figure.right), repeats(figure.up)}};
}

std::optional<ImU32> SpritePainter::paint(const tools::Figure& figure, const core::Sprite& sprite,
                                          ImU32 tint) {
    constexpr double unnoticed = 0.01;
    Placement placed = place(figure, sprite.tiled);
    const bool isUpright =
        std::abs(placed.across.y) < unnoticed && std::abs(placed.down.x) < unnoticed;
    const bool isMirrored = isUpright && placed.across.x < 0;
    const bool isUpended = isUpright && placed.down.y < 0;
    if (isMirrored) {
        placed.corner.x += std::exchange(placed.across.x, -placed.across.x);
    }
    if (isUpended) {
        placed.corner.y += std::exchange(placed.down.y, -placed.down.y);
    }
    const auto [texture, isPlaceholder] =
        media_->sheets().frameOf(sprite, sprite.flipX != isMirrored, sprite.flipY != isUpended);
    if (texture == nullptr) {
        return std::nullopt;
    }
    tint = isPlaceholder ? IM_COL32_WHITE : tint;
    const double smallest = sprite.tiled ? 3 : 1;
    const bool isDrawn =
        std::hypot(placed.across.x, placed.across.y) / placed.repeats.x >= smallest &&
        std::hypot(placed.down.x, placed.down.y) / placed.repeats.y >= smallest &&
        (isUpright ? paintUpright(placed, *texture, tint) : paintTurned(placed, *texture, tint));
    return isDrawn ? std::nullopt : std::optional(tinted(texture->average, tint));
}

void SpritePainter::cutStrips(const Edge& edge, std::vector<Strip>& strips) {
    constexpr double sliver = 1e-4;
    const double tile = edge.length / edge.repeats;
    const double firstTile = std::max(0.0, std::floor((edge.low - edge.start) / tile));
    const double endTile = std::min(edge.repeats - sliver, (edge.high - edge.start) / tile);
    const int tiles =
        static_cast<int>(std::clamp(std::ceil(endTile - firstTile), 0.0, edge.high - edge.low + 2));
    strips.clear();
    for (int i = 0; i < tiles; ++i) {
        const double share = std::min(1.0, edge.repeats - (firstTile + i));
        const double start = edge.start + (firstTile + i) * tile;
        const double texels = std::max(1.0, std::round(edge.texels * share));
        const double texel = share * tile / texels;
        const auto add = [&](double first, double end) {
            const double from = std::max(edge.low, start + first * texel);
            const double to = std::min(edge.high, start + end * texel);
            if (first >= 0 && first < end && end <= texels && from < to) {
                strips.push_back(
                    {static_cast<int>(first), static_cast<int>(end - first), from, to});
            }
        };
        // The texels that are wholly in view, and on each side one that is partly so.
        const double first = std::clamp(std::ceil((edge.low - start) / texel), 0.0, texels);
        const double end = std::clamp(std::floor((edge.high - start) / texel), first, texels);
        add(first - 1, first);
        add(first, end);
        add(end, end + 1);
    }
}

// Without a GPU, SDL's arithmetic overflows for a large triangle.
void SpritePainter::shortenStrips(std::vector<Strip>& strips) {
    constexpr double longest = 200;
    for (std::size_t i = 0; i < strips.size();) {
        const Strip whole = strips[i];
        if (whole.to - whole.from <= longest) {
            ++i;
            continue;
        }
        const int half = whole.count / 2;
        const double middle =
            std::lerp(whole.from, whole.to, half != 0 ? 1.0 * half / whole.count : 0.5);
        strips[i] = {whole.first, std::max(half, 1), whole.from, middle};
        strips.push_back({whole.first + half, whole.count - half, middle, whole.to});
    }
}

bool SpritePainter::paintUpright(const Placement& placed, const Texture& texture, ImU32 tint) {
    cutStrips({placed.corner.x, placed.across.x, placed.repeats.x, texture.width, low_.x, high_.x},
              columns_);
    cutStrips({placed.corner.y, placed.down.y, placed.repeats.y, texture.height, low_.y, high_.y},
              rows_);
    if (columns_.size() * rows_.size() > media_->blitter().room()) {
        return false;
    }
    for (const Strip& row : rows_) {
        for (const Strip& column : columns_) {
            const int x = snapToPixel(column.from);
            const int y = snapToPixel(row.from);
            media_->blitter().copy(texture, {column.first, row.first, column.count, row.count},
                                   {x, y, snapToPixel(column.to) - x, snapToPixel(row.to) - y},
                                   tint);
        }
    }
    return true;
}

bool SpritePainter::paintTurned(const Placement& placed, const Texture& texture, ImU32 tint) {
    const double width = std::hypot(placed.across.x, placed.across.y);
    const double height = std::hypot(placed.down.x, placed.down.y);
    const Point u{placed.across.x / width, placed.across.y / width};
    const Point v{placed.down.x / height, placed.down.y / height};
    const double area = u.x * v.y - u.y * v.x;
    constexpr double edgeOn = 0.05;
    if (!(std::abs(area) > edgeOn)) {
        return false;
    }
    Edge across{0, width, placed.repeats.x, texture.width, HUGE_VAL, -HUGE_VAL};
    Edge down{0, height, placed.repeats.y, texture.height, HUGE_VAL, -HUGE_VAL};
    for (const Point corner : {low_, high_, Point{low_.x, high_.y}, Point{high_.x, low_.y}}) {
        const Point way{corner.x - placed.corner.x, corner.y - placed.corner.y};
        const Point local{(way.x * v.y - way.y * v.x) / area, (u.x * way.y - u.y * way.x) / area};
        across.low = std::min(across.low, local.x);
        across.high = std::max(across.high, local.x);
        down.low = std::min(down.low, local.y);
        down.high = std::max(down.high, local.y);
    }
    // Beyond this, even doubles no longer tell the pixels apart.
    constexpr double largest = 1e12;
    if (!(width < largest && height < largest)) {
        return false;
    }
    cutStrips(across, columns_);
    cutStrips(down, rows_);
    shortenStrips(columns_);
    shortenStrips(rows_);
    if (columns_.size() * rows_.size() > media_->blitter().room()) {
        return false;
    }
    const auto at = [&](double x, double y) {
        return ImVec2(static_cast<float>(placed.corner.x + u.x * x + v.x * y),
                      static_cast<float>(placed.corner.y + u.y * x + v.y * y));
    };
    for (const Strip& row : rows_) {
        for (const Strip& column : columns_) {
            media_->blitter().warp(texture, {column.first, row.first, column.count, row.count},
                                   {at(column.from, row.from), at(column.to, row.from),
                                    at(column.to, row.to), at(column.from, row.to)},
                                   tint);
        }
    }
    return true;
}

}  // namespace graft::sandbox
