#pragma once

#include <graft/panels/ui_context.hpp>
#include <graft/panels/widgets.hpp>

namespace graft::panels {

/// What the user is to see without looking for it: builds, faults, reloads and refusals.
class Notices {
public:
    /// Over the bottom of a rectangle.
    void draw(UiContext& ui, ImDrawList& list, ImVec2 corner, ImVec2 room);

    /// The texts that it has last drawn.
    host::Value describe() const;

private:
    struct Notice {
        std::string text;
        unsigned colour = 0;
        /// When a temporary notice disappears.
        double until = 0;
    };

    void collect(UiContext& ui);
    void addPersistent(UiContext& ui);

    std::optional<Notice> temporary_;
    std::vector<Notice> shown_;
    std::size_t exchanges_ = 0;
    std::optional<std::size_t> entries_;
};

}  // namespace graft::panels
