#pragma once

#include "cli/window_commands.hpp"

#include <graft/tools/channel.hpp>
#include <graft/tools/line_reader.hpp>

#include <deque>

namespace graft::sandbox {

/// Passes the lines of standard input to a game, and prints each of its messages as a line of JSON.
class Console {
public:
    /// For a game in this process, which has the window's commands itself.
    explicit Console(std::unique_ptr<tools::Channel> channel) : channel_(std::move(channel)) {}

    /// For a game in another process. The window's commands are answered here. `display` may be
    /// null.
    Console(std::unique_ptr<tools::Channel> channel, Display* display)
        : channel_(std::move(channel)), display_(display), isAttached_(true) {}

    /// Waits up to `timeout` for something to do, and does it. False once the input has ended and
    /// each line has its reply.
    bool pump(std::chrono::milliseconds timeout);

    /// Runs a line, and gives its reply instead of printing it.
    tools::Reply ask(const std::string& line);

private:
    using Clock = std::chrono::steady_clock;

    void read(std::chrono::milliseconds timeout);
    /// Returns false if the first line has to wait.
    bool passOn();
    void printMessages(std::chrono::milliseconds timeout);
    tools::Reply runInWindow(const WindowCommand& command, std::string_view rest);

    std::unique_ptr<tools::Channel> channel_;
    Display* display_ = nullptr;
    bool isAttached_ = false;
    tools::LineReader reader_;
    std::deque<std::string> lines_;
    bool hasInputEnded_ = false;
    std::size_t unanswered_ = 0;
    /// Since when the first line has waited for a game.
    std::optional<Clock::time_point> waitingSince_;
};

}  // namespace graft::sandbox
