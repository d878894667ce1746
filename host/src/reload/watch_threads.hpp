#pragma once

#include "reload/probe.hpp"

#include <graft/host/directory_watch.hpp>

#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace graft::host {

/// The threads that watch plugin directories for all Runtimes of the process. One thread takes the
/// system's notices, and a reader gives each client its turns to scan.
///
/// Clients that watch the same thing form a group. They take their turns in rounds, one after
/// another, and within a round they share the verdicts of probes. Groups take turns too. While all
/// readers are held up, by a probe that hangs for example, another reader is started.
class WatchThreads {
public:
    using Paths = std::set<std::filesystem::path>;

    class Client {
    public:
        Client() = default;
        Client(const Client&) = delete;
        Client& operator=(const Client&) = delete;
        virtual ~Client() = default;

        /// `written` has the files that the system has told of since the last turn. Returns whether
        /// some file is likely to be finished in a moment. It must not throw.
        virtual bool takeTurn(const Paths& written, ProbeVerdicts& verdicts) = 0;
    };

    struct Subject {
        std::vector<std::filesystem::path> directories;
        double probeLimit = 0;

        bool operator==(const Subject&) const = default;
    };

    /// The threads end with the last owner, which must not be a client in its turn.
    static std::shared_ptr<WatchThreads> shared();

    WatchThreads();
    WatchThreads(const WatchThreads&) = delete;
    WatchThreads& operator=(const WatchThreads&) = delete;
    ~WatchThreads();

    void add(Client& client, const Subject& subject);
    /// If it is the client's turn, this waits for the end of that. It never waits for another's.
    void remove(Client& client) noexcept;

private:
    using Clock = std::chrono::steady_clock;

    struct Member {
        Client* client;
        Paths written{};
    };

    struct Group {
        Subject subject;
        /// Those that have yet to take their turn in this round, and the others.
        std::list<Member> waiting{};
        std::list<Member> done{};
        /// Null unless a reader is in this group. That reader alone may use `verdicts`.
        const Client* reading = nullptr;
        ProbeVerdicts verdicts{};
        Clock::time_point turnBegan{};
        Clock::time_point nextRound = Clock::time_point::max();
    };

    /// For each real path of a directory, the paths by which groups know it.
    using Aliases = std::map<std::filesystem::path, Paths>;

    void takeNotices();
    void subscribe(Aliases& subscribed);
    void noteWritten(const std::filesystem::path& directory, const std::filesystem::path& name);
    void addReaderIfNeeded();

    void read();
    /// The group that is due and has waited longest. If there is none, `wake` is when one will be.
    Group* nextGroup(Clock::time_point& wake);
    void giveTurn(Group& group, std::unique_lock<std::mutex>& lock);

    /// Only the thread of `takeNotices` waits on it, adds to it or removes from it.
    DirectoryWatch watch_;

    std::mutex mutex_;
    std::condition_variable workArrived_;
    std::condition_variable turnEnded_;
    std::list<Group> groups_;
    bool stopping_ = false;
    std::vector<std::thread> readers_;
    std::thread notices_;
};

}  // namespace graft::host
