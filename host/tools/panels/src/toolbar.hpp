#pragma once

#include "past_panel.hpp"

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>

namespace graft::panels {

/// Edit and Play, pausing, stepping, saving, and the history.
class Toolbar {
public:
    void draw(UiContext& ui, const Settings& settings);

    /// Goes to the frame that the slider wants, once the game has reached the one before.
    void endFrame(UiContext& ui);

private:
    void drawHistory(UiContext& ui);

    /// The frame that the slider has last asked for, while it is held.
    std::uint64_t requested_ = 0;
    bool wantsFrame_ = false;
    PastPanel past_;
};

void pressControl(UiContext& ui, Control control);

}  // namespace graft::panels
