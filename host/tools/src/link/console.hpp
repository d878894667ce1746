#pragma once

#include "console/commands.hpp"
#include "link/subscriptions.hpp"

#include <deque>
#include <list>

namespace graft::tools {

/// What the console keeps for one client.
struct Session {
    /// Says whether the client has died. Empty for a client in this process.
    std::function<bool()> isDead;
    /// It has said `detach`.
    bool hasDetached = false;
    /// It has told the game to hold, and nobody has let the game go since.
    bool holds = false;
    Subscriptions subscriptions;
};

/// Answers the lines of any number of clients, and tells each what it has subscribed to.
class Console {
public:
    Console(host::Runtime& runtime, const std::atomic<bool>* interrupt);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() = default;

    Services& services() { return services_; }
    /// Null if commands have no World to act on.
    Game* game() const { return game_; }

    /// The game of a World that was chosen before still has its edits.
    Game& choose(host::World& world, const WorldSetup& setup);
    /// Tells each game what happens to a World.
    void tell(void (Game::*note)(const host::World&), const host::World& world);
    void noteEnding(const host::World& world);
    void endGames();

    host::Status addCommand(Command command);

    Session& open();
    /// Unless the client has detached, it ends its measurement, and a hold that is its alone.
    /// Returns whether the game was let go.
    bool close(Session& session);

    Reply answer(Session& session, std::string_view line);

    /// See `Subscriptions::compareNext`.
    bool compareNextValue(Session& session, std::vector<host::Value>& events);

    /// Call it when time has passed, so that values may have changed.
    void beginTurn() { ++turn_; }

    void noteReport(const host::Report& report);

    /// Fails on another thread, in a callback, and after the Runtime's end.
    host::Status checkBetweenFrames() const;

private:
    void endGameOf(const host::World& world);

    enum class Allowed { all, queries };

    Reply answerOwn(Session& session, std::string_view line);
    Reply run(std::string_view line, Allowed allowed);
    Reply runAdded(const Command& command, std::string_view line);
    bool isQuery(std::string_view line) const;
    const Command* findAdded(std::string_view name) const;
    host::Status subscribe(Session& session, std::string_view topic) const;
    Reply listCommands() const;
    void followHolds(Session& session, std::uint64_t holdsBefore);

    Services services_;
    std::list<Game> games_;
    Game* game_ = nullptr;
    const std::atomic<bool>* interrupt_;
    std::deque<Command> added_;
    std::list<Session> sessions_;
    std::uint64_t turn_ = 1;
    /// A client that held the game has detached.
    bool keepsHold_ = false;
    /// The client that has had the game measured, or null.
    const Session* measurer_ = nullptr;
    /// The client whose line is running, and since when.
    const Session* asker_ = nullptr;
    std::chrono::steady_clock::time_point asked_;
};

}  // namespace graft::tools
