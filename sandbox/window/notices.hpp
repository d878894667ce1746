#pragma once

#include "desk.hpp"
#include "log_book.hpp"

namespace graft::sandbox {

/// What the user is to see without looking for it: builds, faults, reloads and refusals.
class Notices {
public:
    /// Over the current pane, below the viewport's controls.
    void draw(const Desk& desk, const LogBook& book);

    /// The texts that it has last drawn.
    host::Value describe() const;

private:
    struct Notice {
        std::string text;
        unsigned colour = 0;
        /// When one that passes does so.
        double until = 0;
    };

    void hear(const Desk& desk, const LogBook& book);
    void addLasting(const Desk& desk);

    std::optional<Notice> passing_;
    std::vector<Notice> shown_;
    std::size_t exchanges_ = 0;
    std::optional<std::size_t> entries_;
};

}  // namespace graft::sandbox
