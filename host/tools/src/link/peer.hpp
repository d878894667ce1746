#pragma once

#include "system/local_socket.hpp"

#include <graft/host/value.hpp>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

namespace graft::tools {

/// The game's end of one client's stream. Two threads of its own read lines and write messages, so
/// no call of the game thread waits for the client. Each direction holds a few MiB; beyond that the
/// client is made to wait.
class Peer {
public:
    /// `wake` is called from those threads when there is something for the game thread to do.
    Peer(LocalStream stream, std::function<void()> wake);
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    ~Peer();

    /// False while the client leaves too much unread.
    bool hasRoom() const;
    std::optional<std::string> takeLine();
    void send(host::Value message);

    /// Whether the client's input is over, and each of its lines has been taken.
    bool hasNoMoreLines() const;
    /// Whether that input ended in the middle of a line.
    bool wasCutShort() const;
    bool hasHungUp() const { return stream_.hasHungUp(); }

    /// Closes the stream once all has been written.
    void finish();
    /// From then on, destroying it does not wait.
    bool hasFinished() const { return running_ == 0; }

private:
    void readLines();
    void writeMessages();
    void runThread(void (Peer::*body)());
    void stop();

    LocalStream stream_;
    std::function<void()> wake_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::string> lines_;
    std::size_t bytesOfLines_ = 0;
    /// Each with its size. The size counts until the message has been written.
    std::deque<std::pair<host::Value, std::size_t>> messages_;
    std::size_t bytesOfMessages_ = 0;
    bool hasInputEnded_ = false;
    bool wasCutShort_ = false;
    bool isFinishing_ = false;
    std::atomic<int> running_ = 2;
    std::thread reader_;
    std::thread writer_;
};

}  // namespace graft::tools
