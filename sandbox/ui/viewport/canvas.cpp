#include "ui/viewport/canvas.hpp"

#include <algorithm>

namespace graft::sandbox {
namespace {

/// Keeps the part of a polygon where `depth(point)` is not below zero.
template <class Depth>
void cutOff(std::vector<ImVec2>& path, std::vector<ImVec2>& scratch, Depth depth) {
    if (std::all_of(path.begin(), path.end(), [&](ImVec2 point) { return depth(point) >= 0; })) {
        return;
    }
    scratch.clear();
    for (std::size_t i = 0; i < path.size(); ++i) {
        const ImVec2 from = path[i];
        const ImVec2 to = path[(i + 1) % path.size()];
        if (depth(from) >= 0) {
            scratch.push_back(from);
        }
        const float share = depth(from) / (depth(from) - depth(to));
        if (share > 0 && share < 1) {
            scratch.emplace_back(std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share));
        }
    }
    path.swap(scratch);
}

}  // namespace

Canvas::Canvas(ImVec2 corner, ImVec2 size, Vec3 centre, float height)
    : corner_(corner),
      size_(size),
      middle_(corner.x + size.x / 2, corner.y + size.y / 2),
      centre_(centre),
      magnification_(size.y / height) {}

Vec3 Canvas::inWorld(ImVec2 point) const {
    return {centre_.x + (point.x - middle_.x) / magnification_,
            centre_.y - (point.y - middle_.y) / magnification_, 0};
}

std::vector<ImVec2>& Canvas::pathOf(std::span<const Vec3> outline) const {
    constexpr float margin = 16;
    constexpr float farthest = 1e7F;
    path_.clear();
    for (const Vec3 point : outline) {
        const ImVec2 place = onScreen(point);
        path_.emplace_back(std::clamp(place.x, -farthest, farthest),
                           std::clamp(place.y, -farthest, farthest));
    }
    cutOff(path_, scratch_, [&](ImVec2 point) { return point.x - corner_.x + margin; });
    cutOff(path_, scratch_, [&](ImVec2 point) { return point.y - corner_.y + margin; });
    cutOff(path_, scratch_, [&](ImVec2 point) { return corner_.x + size_.x + margin - point.x; });
    cutOff(path_, scratch_, [&](ImVec2 point) { return corner_.y + size_.y + margin - point.y; });
    float area = 0;
    for (std::size_t i = 0; i < path_.size(); ++i) {
        const ImVec2 next = path_[(i + 1) % path_.size()];
        area += (next.x - path_[i].x) * (next.y + path_[i].y);
    }
    if (area > 0) {
        std::reverse(path_.begin(), path_.end());
    }
    return path_;
}

void Canvas::fill(std::span<const Vec3> outline, ImU32 colour) const {
    const std::vector<ImVec2>& path = pathOf(outline);
    ImGui::GetWindowDrawList()->AddConvexPolyFilled(path.data(), static_cast<int>(path.size()),
                                                    colour);
}

void Canvas::stroke(std::span<const Vec3> outline, ImU32 colour, float thickness) const {
    const std::vector<ImVec2>& path = pathOf(outline);
    ImDrawList& list = *ImGui::GetWindowDrawList();
#if IMGUI_VERSION_NUM >= 19280
    list.AddPolyline(path.data(), static_cast<int>(path.size()), colour, thickness,
                     ImDrawFlags_Closed);
#else
    list.AddPolyline(path.data(), static_cast<int>(path.size()), colour, ImDrawFlags_Closed,
                     thickness);
#endif
}

}  // namespace graft::sandbox
