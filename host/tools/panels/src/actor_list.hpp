#pragma once

#include <graft/panels/ui_context.hpp>

#include <optional>
#include <set>

namespace graft::panels {

/// The actors as a tree, and the layers. It asks only for the rows in view.
class ActorList {
public:
    void draw(UiContext& ui);

    std::size_t countShown() const { return found_; }

private:
    void drawLayers(UiContext& ui);
    void drawRows(UiContext& ui);
    void drawRow(UiContext& ui, const host::Value& row);
    std::string requestFor(int first, int count) const;
    void followSelection(const UiContext::Answer& answer, float rowHeight);

    std::string text_;
    std::optional<std::string> layer_;
    std::set<std::string> folded_;

    /// From the latest page.
    host::Value layers_;
    std::size_t found_ = 0;

    /// The selection that it has last scrolled to, and whether that is yet to be done.
    std::string revealed_;
    bool isRevealing_ = false;
};

}  // namespace graft::panels
