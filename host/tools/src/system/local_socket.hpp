// A stream of bytes between two programs of one user on one machine: a Unix socket, or on Windows a
// named pipe. No program that either of the two starts inherits it.
#pragma once

#include <graft/host/result.hpp>

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace graft::tools {

/// One thread may read while another writes. Any thread may call the rest.
class LocalStream {
public:
    struct State;

    /// It does not wait. The error is GRAFT_ERROR_INVALID_ARGUMENT if nothing can ever listen
    /// there.
    static host::Result<LocalStream> connect(const std::filesystem::path& path);

    explicit LocalStream(std::shared_ptr<State> state) : state_(std::move(state)) {}

    /// Waits for some bytes. Zero at the end.
    std::size_t read(std::span<char> into) const;

    /// Waits until all is written. False if the other end has gone.
    bool write(std::string_view bytes) const;

    /// Whether the other end has closed both ways, and not only stopped writing.
    bool hasHungUp() const;

    /// Ends the reads and writes that wait, and all later ones.
    void cancel() const;

private:
    std::shared_ptr<State> state_;
};

/// The path is free again once its last copy is destroyed.
class LocalListener {
public:
    struct State;

    /// It takes the place of a socket that a dead program has left, and of nothing else.
    static host::Result<LocalListener> open(const std::filesystem::path& path);

    explicit LocalListener(std::shared_ptr<State> state) : state_(std::move(state)) {}

    /// Waits for a client of this user. Nothing after `cancel`.
    std::optional<LocalStream> accept() const;

    /// Any thread.
    void cancel() const;

private:
    std::shared_ptr<State> state_;
};

}  // namespace graft::tools
