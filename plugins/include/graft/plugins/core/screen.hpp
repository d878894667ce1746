// What is fixed to the screen, over the World. Lengths are in heights of the viewport, with X right
// and Y up; Z is not used. These components need no Transform.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>
#include <graft/plugins/core/looks.hpp>

#include <cstdint>
#include <string>

namespace graft::core {

/// A point of the viewport, and also the point of a text or a bar that is put there.
enum class Anchor { topLeft, top, topRight, left, center, right, bottomLeft, bottom, bottomRight };
GRAFT_ENUM(Anchor, topLeft, top, topRight, left, center, right, bottomLeft, bottom, bottomRight);

/// Words, such as a score or a title. They are drawn over the bars.
struct ScreenText {
    /// It may have several lines, each aligned by the anchor.
    std::string text{};
    Anchor anchor = Anchor::topLeft;
    Vec3 offset{};
    /// Of a line.
    float height = 0.05F;
    Color color{};

    bool validate(Actor self) const;
};
GRAFT_TYPE(ScreenText, "core.ScreenText");

/// A gauge, such as for health. With a `value` of 1 it is a plain panel.
struct ScreenBar {
    /// The share that is filled, from 0 to 1. It fills from the left.
    float value = 1;
    Anchor anchor = Anchor::topLeft;
    Vec3 offset{};
    Vec3 size{0.3F, 0.03F, 0};
    Color color{};
    /// Of the part that is not filled, and of a thin rim around the bar.
    Color background{0, 0, 0, 0.6F};
    /// Among the bars, a higher one is drawn later.
    std::int32_t order = 0;

    bool validate(Actor self) const;
};
GRAFT_TYPE(ScreenBar, "core.ScreenBar");

}  // namespace graft::core

#include <graft/restore_macros.h>
