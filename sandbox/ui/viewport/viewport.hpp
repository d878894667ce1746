#pragma once

#include "ui/media/media.hpp"
#include "ui/ui_context.hpp"
#include "ui/viewport/layout_tool.hpp"
#include "ui/viewport/scenery.hpp"

namespace graft::sandbox {

/// Shows the World through its camera, from which the user may pan and zoom away.
class Viewport {
public:
    /// Fills the current pane.
    void draw(UiContext& ui, Media& media);

    /// Whether a click there, now, is the game's and not the editor's.
    bool givesGameClickAt(ImVec2 point, const UiContext& ui, bool withControl) const;
    /// Where the mouse last was over the viewport, in the World.
    Vec3 pointer() const { return pointer_; }
    host::Value describe() const;

private:
    void followButtons(UiContext& ui);
    void followMouse(UiContext& ui, const CameraView& camera);
    void drawControls(UiContext& ui, const CameraView& camera, std::size_t leftOut);

    Scenery scenery_;
    Canvas canvas_;
    LayoutTool layout_;
    Vec3 pan_;
    float zoom_ = 1;
    Vec3 pointer_;
    bool showsColliders_ = false;
    bool isHovered_ = false;
    /// The button that is down was pressed for the editor.
    bool isEditing_ = false;
    bool isMoving_ = false;
};

/// Whether the plugin that has the shapes is loaded.
bool canDraw(const UiContext& ui);

}  // namespace graft::sandbox
