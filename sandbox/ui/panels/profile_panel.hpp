#pragma once

#include "ui/ui_context.hpp"

namespace graft::sandbox {

/// The times of the latest frames, and where they go.
class ProfilePanel {
public:
    /// `drawSeconds` is what the window itself takes.
    void draw(UiContext& ui, double drawSeconds);

    /// Call it each frame, after any `draw`. Measuring costs time, so profiling that the panel has
    /// started stops when the panel is hidden.
    void endFrame(UiContext& ui);

private:
    Costs::Summary summary_;
    double takenAt_ = 0;
    bool wasDrawn_ = false;
    bool hasBegun_ = false;
};

}  // namespace graft::sandbox
