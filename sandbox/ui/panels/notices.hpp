#pragma once

#include "ui/log_buffer.hpp"
#include "ui/ui_context.hpp"

namespace graft::sandbox {

/// What the user is to see without looking for it: builds, faults, reloads and refusals.
class Notices {
public:
    /// Over the current pane, below the viewport's controls.
    void draw(const UiContext& ui, const LogBuffer& log);

    /// The texts that it has last drawn.
    host::Value describe() const;

private:
    struct Notice {
        std::string text;
        unsigned colour = 0;
        /// When a temporary notice disappears.
        double until = 0;
    };

    void collect(const UiContext& ui, const LogBuffer& log);
    void addPersistent(const UiContext& ui);

    std::optional<Notice> temporary_;
    std::vector<Notice> shown_;
    std::size_t exchanges_ = 0;
    std::optional<std::size_t> entries_;
};

}  // namespace graft::sandbox
