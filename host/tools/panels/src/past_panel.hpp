#pragma once

#include <graft/panels/ui_context.hpp>

#include <optional>

namespace graft::panels {

/// Under the history's slider: the latest answer about the past, and a way to its frames.
class PastPanel {
public:
    /// The slider lies from `left` to `right`, in the screen's coordinates.
    void draw(UiContext& ui, float left, float right);

private:
    void follow(const UiContext& ui);

    std::optional<UiContext::Exchange> shown_;
    std::size_t exchangesSeen_ = 0;
};

/// Holds the game, and goes to a frame of the history.
void goToFrame(UiContext& ui, std::uint64_t frame);

}  // namespace graft::panels
