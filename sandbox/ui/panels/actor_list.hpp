#pragma once

#include "ui/panels/actor_tree.hpp"
#include "ui/ui_context.hpp"

#include <optional>

namespace graft::sandbox {

/// The actors as a tree, and the layers. It draws only the rows in view, and searches a larger
/// World less often.
class ActorList {
public:
    void draw(UiContext& ui);
    std::size_t countShown() const { return actors_.size(); }

private:
    void searchIfDue(const UiContext& ui, bool wasChanged);
    bool drawLayers(UiContext& ui);
    void drawRows(UiContext& ui);
    /// Gives whether the row was folded or unfolded.
    bool drawRow(UiContext& ui, const ActorRow& row);

    std::string text_;
    std::optional<std::string> layer_;
    std::vector<GraftActor> actors_;
    std::vector<ActorRow> rows_;
    std::set<GraftActor> folded_;
    std::vector<host::Survey::LayerInfo> layers_;
    /// As of the last search.
    int framesAgo_ = 0;
    std::size_t exchanges_ = 0;
    std::size_t total_ = 0;
    /// The selection that it has last scrolled to.
    GraftActor scrolledTo_ = 0;
};

}  // namespace graft::sandbox
