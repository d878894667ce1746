#pragma once

#include "ui/media/media.hpp"
#include "ui/viewport/layout_tool.hpp"

namespace graft::sandbox {

/// Shows the World through its camera, from which the user may pan and zoom away.
class Viewport {
public:
    /// `isLocal` says that the game runs in this process, and gets the user's input.
    explicit Viewport(bool isLocal) : isLocal_(isLocal) {}

    /// Fills the current pane.
    void draw(UiContext& ui, Media& media);

    /// Whether a click there, now, is the game's and not the editor's.
    bool givesGameClickAt(ImVec2 point, bool withControl) const;

    /// Where the mouse last was over the viewport, in the World.
    Vec3 pointer() const { return pointer_; }

    /// Whether the game has said that it lacks the plugin which has the shapes.
    bool hasNothingToDraw() const { return hasPicture_ && !picture_.hasShapes; }

    host::Value describe() const;

private:
    /// What the button that is down does.
    enum class Drag { nothing, pans, moves };

    void askForPicture(UiContext& ui, ImVec2 size);
    void pick(UiContext& ui, std::function<void(const host::Value&)> take) const;
    void followButtons(UiContext& ui);
    void followMouse(UiContext& ui);
    void drawControls(UiContext& ui);

    bool isLocal_;
    tools::Picture picture_;
    bool hasPicture_ = false;
    std::uint64_t serial_ = 0;
    /// It rises whenever another picture is due, which is not before that time.
    std::uint64_t picturesDue_ = 0;
    double nextPictureAt_ = 0;

    Canvas canvas_;
    LayoutTool layout_;
    Vec3 pan_;
    float zoom_ = 1;
    Vec3 pointer_;
    bool showsColliders_ = false;
    bool isHovered_ = false;
    bool takesInput_ = false;
    /// The button that is down was pressed for the editor.
    bool isEditing_ = false;
    Drag drag_ = Drag::nothing;
};

}  // namespace graft::sandbox
