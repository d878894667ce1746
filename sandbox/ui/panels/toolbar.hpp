#pragma once

#include "ui/panels/past_panel.hpp"
#include "ui/ui_context.hpp"

namespace graft::sandbox {

/// Edit and Play, pausing, stepping, saving, and the history.
class Toolbar {
public:
    void draw(UiContext& ui);

private:
    void drawHistory(UiContext& ui);

    /// The frame that the slider has last asked for, while it is held.
    std::uint64_t requested_ = 0;
    PastPanel past_;
};

}  // namespace graft::sandbox
