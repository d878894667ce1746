#pragma once

#include "desk.hpp"

#include <optional>

namespace graft::sandbox {

/// The actors and the layers. It draws only the rows in view, and searches the World less often the
/// larger that is.
class ActorList {
public:
    void draw(Desk& desk);
    std::size_t countShown() const { return actors_.size(); }

private:
    void searchIfDue(const Desk& desk, bool wasChanged);
    bool drawLayers(Desk& desk);
    void drawRows(Desk& desk);

    std::string text_;
    std::optional<std::string> layer_;
    std::vector<GraftActor> actors_;
    std::vector<host::Survey::LayerInfo> layers_;
    /// As of the last search.
    int framesAgo_ = 0;
    std::size_t exchanges_ = 0;
    std::size_t total_ = 0;
    /// The selection that it has last scrolled to.
    GraftActor revealed_ = 0;
};

}  // namespace graft::sandbox
