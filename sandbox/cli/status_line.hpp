#pragma once

#include <graft/host/runtime.hpp>

#include <chrono>
#include <string>

namespace graft::sandbox {

/// Shows on standard output how the game is doing. A terminal gets one line that is redrawn in
/// place; anything else gets a new line each second.
class StatusLine {
public:
    StatusLine();

    /// Cheap unless it is time to draw.
    void update(const host::Runtime& runtime, const host::World& world);

    /// Draws a last line, which stays.
    void finish(const host::Runtime& runtime, const host::World& world);

    /// Makes room for a log line.
    void clear();

private:
    /// Prints a line of its own, unless it repeats the previous line.
    void print(std::string line);

    std::string printed_;
    bool isTerminal_;
    bool isShown_ = false;
    std::chrono::steady_clock::time_point due_;
};

}  // namespace graft::sandbox
