#pragma once

#include "ui/ui_context.hpp"
#include "ui/viewport/scenery.hpp"

namespace graft::sandbox {

/// Moves and places actors with the mouse, on a grid.
class LayoutTool {
public:
    /// Call it as the left button goes down. Gives whether there is an actor to drag.
    bool grab(const UiContext& ui, Scenery& scenery, const Canvas& canvas, Vec3 point);
    /// The button is still down, and the mouse is at `point`.
    void drag(UiContext& ui, const Scenery& scenery, Vec3 point);

    /// Offers the prefabs and archetypes, to be placed at `point`.
    void openMenu(Vec3 point);
    void drawMenu(UiContext& ui) const;
    void drawControls(UiContext& ui);

private:
    Vec3 snapped(Vec3 point) const;

    GraftActor actor_ = 0;
    /// From the mouse to the actor, in the World.
    Vec3 offset_;
    /// Where the actor was last put.
    Vec3 position_;
    Vec3 menuPoint_;
    bool snaps_ = true;
    float step_ = 0.5F;
};

}  // namespace graft::sandbox
