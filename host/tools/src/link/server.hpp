#pragma once

#include "link/console.hpp"
#include "link/peer.hpp"

#include <chrono>
#include <list>

namespace graft::tools {

/// Serves a console to the clients of a local socket. Its calls belong on the game thread.
class Server {
public:
    using Clock = std::chrono::steady_clock;

    /// `onClient` is called before each new client's first line runs.
    Server(LocalListener listener, Console& console, std::function<void()> onClient);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// The clients get a moment to read their last replies.
    ~Server();

    /// Answers for a few milliseconds at most, and counts that time against the clients' shares.
    /// With no client it reads one flag.
    void answerBriefly();

    /// Sleeps, and answers each line as it comes. Only time beyond `end` counts.
    void answerUntil(Clock::time_point end);

private:
    struct Client {
        std::unique_ptr<Peer> peer;
        /// Null once it has left, while its last messages are written.
        Session* session = nullptr;
        /// The game's time that it has used beyond its share.
        Clock::duration debt{};
        /// What its slow lines have taken since it died.
        Clock::duration usedAfterDeath{};
    };

    void acceptClients();
    void admit(LocalStream stream);
    void wake();
    void adoptNewcomers();
    /// Time after `free` counts against the clients.
    void answer(Clock::time_point end, Clock::time_point free);
    /// Runs one line, compares one value, and sends the events. Returns whether there was any work.
    bool serve(Client& client);
    /// The client has had the game for `used`, of which `counted` is beyond the free time.
    void charge(Client& client, Clock::duration used, Clock::duration counted);
    void dismiss(Client& client);

    LocalListener listener_;
    Console* console_;
    std::function<void()> onClient_;

    std::mutex mutex_;
    std::condition_variable woken_;
    std::atomic<bool> hasNews_ = false;
    std::atomic<std::size_t> peers_ = 0;
    std::list<Client> newcomers_;

    std::list<Client> clients_;
    Clock::time_point answered_;
    /// Of the clients that have left. A newcomer takes it on, as a script may come again and again.
    Clock::duration leftDebt_{};
    bool isAnswering_ = false;
    std::thread acceptor_;
};

}  // namespace graft::tools
