#pragma once

#include "desk.hpp"

namespace graft::sandbox {

/// The times of the latest frames, and where they go.
class ProfilePanel {
public:
    /// `drawSeconds` is what the window itself takes.
    void draw(Desk& desk, double drawSeconds);

    /// Each frame, after any `draw`. Measuring costs time, so what the panel has begun ends with
    /// it.
    void endFrame(Desk& desk);

private:
    Costs::Summary summary_;
    double takenAt_ = 0;
    bool wasDrawn_ = false;
    bool hasBegun_ = false;
};

}  // namespace graft::sandbox
