#pragma once
#include <graft/hide_macros.h>

#include <graft/host/result.hpp>
#include <graft/host/value.hpp>

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace graft::tools {

/// One client's way to a game's console, in this process or in another. Use it from one thread.
class Channel {
public:
    Channel() = default;
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    virtual ~Channel() = default;

    /// Each line gets one reply, in order, even if the game goes away. No line is sent twice.
    virtual void send(std::string line) = 0;

    /// The next reply or event, as the console prints it. See `replyIn` and `isEvent`.
    virtual std::optional<host::Value> receive(std::chrono::milliseconds timeout) = 0;

    /// Zero while there is no game. A game that is found again gets a higher number.
    virtual unsigned connection() const = 0;

    /// Why there is no game.
    virtual std::string problem() const = 0;
};

/// A channel to the game that listens at `path`. It keeps looking for as long as there is none, and
/// renews its subscriptions when it finds the game again. It fails if no game can listen there.
host::Result<std::unique_ptr<Channel>> attach(const std::filesystem::path& path);

}  // namespace graft::tools

#include <graft/restore_macros.h>
