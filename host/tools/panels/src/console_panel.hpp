#pragma once

#include <graft/panels/panels.hpp>
#include <graft/panels/ui_context.hpp>

struct ImGuiInputTextCallbackData;

namespace graft::panels {

/// Takes commands, and shows those that the other panels have run too.
class ConsolePanel {
public:
    void draw(UiContext& ui, const Settings& settings);

private:
    void recall(ImGuiInputTextCallbackData& data);

    std::string line_;
    std::vector<std::string> typed_;
    /// How far back in `typed_` the arrow key has gone.
    std::size_t back_ = 0;
    /// Two lines for each of the UiContext's exchanges, with their colours.
    std::vector<std::pair<std::string, unsigned>> lines_;
    std::size_t exchanges_ = 0;
};

}  // namespace graft::panels
