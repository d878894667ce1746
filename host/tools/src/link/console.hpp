#pragma once

#include "console/commands.hpp"

#include <deque>
#include <list>
#include <optional>

namespace graft::tools {

/// What the console keeps for one client.
struct Session {
    struct WatchedValue {
        std::string line;
        /// The message that was last sent.
        std::optional<host::Value> told{};
    };

    /// Says whether the client has died. Empty for a client in this process.
    std::function<bool()> isDead;
    /// It has said `detach`.
    bool hasDetached = false;

    /// The number of the next entry that it is to get, if it has subscribed to the log.
    std::optional<std::uint64_t> nextLogEntry;
    bool wantsReports = false;
    std::deque<host::Value> reports;
    std::vector<WatchedValue> values;
    /// The console's turn in which the values were last compared.
    std::uint64_t comparedIn = 0;
};

/// Answers the lines of any number of clients, and tells each what it has subscribed to.
class Console {
public:
    Console(host::Runtime& runtime, const std::atomic<bool>* interrupt);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() = default;

    Services& services() { return services_; }
    std::optional<Game>& game() { return game_; }

    host::Status addCommand(Command command);

    Session& open();
    /// Ends a hold and a measurement that the client has begun, unless it has detached. Returns
    /// whether the game was let go.
    bool close(Session& session);

    Reply answer(Session& session, std::string_view line);

    /// The client's new events. Its values are compared once a turn.
    std::vector<host::Value> takeEvents(Session& session);

    /// Call it when time has passed, so that values may have changed.
    void beginTurn() { ++turn_; }

    void noteReport(const host::Report& report);

    /// Fails on another thread, in a callback, and after the Runtime's end.
    host::Status checkBetweenFrames() const;

private:
    enum class Allowed { all, queries };

    Reply answerOwn(Session& session, std::string_view line);
    Reply run(std::string_view line, Allowed allowed);
    Reply runAdded(const Command& command, std::string_view line);
    bool isQuery(std::string_view line) const;
    const Command* findAdded(std::string_view name) const;
    Reply subscribe(Session& session, std::string_view topic);
    Reply listCommands() const;
    void compareValues(Session& session, std::vector<host::Value>& events);

    Services services_;
    std::optional<Game> game_;
    const std::atomic<bool>* interrupt_;
    std::deque<Command> added_;
    std::list<Session> sessions_;
    std::uint64_t turn_ = 1;
    /// The clients that have held the game, and that have had it measured. Each may be null.
    const Session* holder_ = nullptr;
    const Session* measurer_ = nullptr;
    /// The client whose line is running, and since when.
    const Session* asker_ = nullptr;
    std::chrono::steady_clock::time_point asked_;
};

}  // namespace graft::tools
