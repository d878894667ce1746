#pragma once

#include "ui/theme.hpp"
#include "ui/viewport/canvas.hpp"

namespace graft::sandbox {

/// Moves and places actors with the mouse, on a grid.
class LayoutTool {
public:
    /// Takes the reply to a `pick` at `point`. Gives whether there is an actor to drag.
    bool grab(const host::Value& picked, Vec3 point);
    /// The button is still down, and the mouse is at `point`.
    void drag(UiContext& ui, Vec3 point);

    /// Offers the prefabs and archetypes, to be placed at `point`.
    void openMenu(Vec3 point);
    void drawMenu(UiContext& ui) const;
    void drawControls(UiContext& ui);

private:
    Vec3 snapped(Vec3 point) const;

    std::string actor_;
    /// The pose of its parent.
    core::Transform space_;
    /// From the mouse to the actor, in the World.
    Vec3 offset_;
    /// Where the actor was last put.
    Vec3 position_;
    Vec3 menuPoint_;
    bool snaps_ = true;
    float step_ = 0.5F;
};

}  // namespace graft::sandbox
