#pragma once

#include "desk.hpp"
#include "scenery.hpp"

namespace graft::sandbox {

/// Shows the World through its camera, from which the user may pan and zoom away.
class Viewport {
public:
    /// Fills the current pane.
    void draw(Desk& desk);

    /// Whether a click there, now, is the game's and not the editor's.
    bool givesGameClickAt(ImVec2 point, const Desk& desk, bool withControl) const;
    /// Where the mouse last was over it.
    Vec3 pointer() const { return pointer_; }
    host::Value describe() const;

private:
    void followMouse(Desk& desk, const Sight& sight);
    void drawControls(Desk& desk, const Sight& sight, std::size_t leftOut);

    Scenery scenery_;
    Canvas canvas_;
    Vec3 pan_;
    float zoom_ = 1;
    Vec3 pointer_;
    bool showsColliders_ = false;
    bool isHovered_ = false;
    /// The button that is down was pressed for the editor.
    bool isEditing_ = false;
};

/// Whether the plugin that has the shapes is loaded.
bool canDraw(const Desk& desk);

}  // namespace graft::sandbox
