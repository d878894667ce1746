#pragma once

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>

namespace graft::panels {

/// The times of the latest frames, and where they go.
class ProfilePanel {
public:
    void draw(UiContext& ui, const Settings& settings);

    /// Call it each frame, after any `draw`. Measuring costs time, so profiling that the panel has
    /// started stops when the panel is hidden.
    void endFrame(UiContext& ui);

private:
    /// The latest reply to `costs` that had any frames.
    host::Value costs_;
    bool awaitsCosts_ = false;
    double takenAt_ = 0;
    bool wasDrawn_ = false;
    bool hasBegun_ = false;
};

}  // namespace graft::panels
