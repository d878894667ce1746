#pragma once

#include "desk.hpp"

namespace graft::sandbox {

/// Edit and Play, pausing, stepping, saving, and the history.
class Toolbar {
public:
    void draw(Desk& desk);

private:
    void drawHistory(Desk& desk);

    /// The frame that the slider has last asked for, while it is held.
    std::uint64_t sought_ = 0;
};

}  // namespace graft::sandbox
