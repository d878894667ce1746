#pragma once
#include <graft/hide_macros.h>

#include <graft/host/schema.hpp>
#include <graft/tools/channel.hpp>
#include <graft/tools/command.hpp>
#include <graft/tools/members.hpp>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace graft::panels {

using tools::countOf;
using tools::elementsOf;
using tools::isTrue;
using tools::memberOrNull;
using tools::numberOf;
using tools::Reply;
using tools::textOf;

/// What the panels share, and all that they know of the game. They read by asking queries, and
/// change the game by queueing commands. Nothing here waits for the game, but `settle`.
class UiContext {
public:
    struct Exchange {
        std::string line;
        Reply reply;
    };

    struct Answer : Exchange {
        /// It differs from that of every earlier answer.
        std::uint64_t serial = 0;
    };

    /// What the command `status` says.
    struct GameStatus {
        /// False while there is no game, or no World.
        bool isThere = false;
        std::uint64_t frame = 0;
        /// The frames that the history reaches.
        std::uint64_t oldest = 0;
        std::uint64_t newest = 0;
        bool isHeld = false;
        bool isReplaying = false;
        bool isPlay = false;
        bool hasUnsavedEdits = false;
        /// All of the reply.
        host::Value all;
    };

    struct LogLine {
        std::string level;
        std::string source;
        std::string text;
    };

    explicit UiContext(tools::Channel& channel) : channel_(&channel) {}
    UiContext(const UiContext&) = delete;
    UiContext& operator=(const UiContext&) = delete;
    ~UiContext() = default;

    /// Sends the queued commands, and begins the next turn.
    void update();

    /// Waits until all that was sent has been answered, or the game has been silent for a while.
    /// Returns whether the last turn has asked anything for the first time.
    bool settle();

    /// The latest answer under a name, which may be to an earlier line. Null before the first. It
    /// stays as it is for the turn. The line is sent once a turn, when the last has been answered.
    /// With a `version`, it is sent again only when the line or the version changes.
    const Answer* ask(const std::string& name, const std::string& line,
                      std::optional<std::uint64_t> version = {});

    /// The same for the value of one line. Null also after an error.
    const host::Value& valueOf(const std::string& line, std::optional<std::uint64_t> version = {});

    /// Sends a line once. `take` gets the reply, perhaps before this returns.
    void request(std::string line, std::function<void(Reply)> take);

    const GameStatus& game();
    /// Why there is no game, or that it does not answer. Empty if all is well.
    std::string problem();

    /// Null until it has come. It lasts for the turn.
    const host::Schema* schemaOf(std::string_view type);

    /// A handle as commands take it, or empty.
    const std::string& selected() const { return selected_; }
    void select(std::string handle);
    /// What `find` says of the selected actor. Null if there is none.
    const host::Value& selection();

    /// Each queues a command for the next `update`. A command that makes an actor selects it.
    void queue(std::initializer_list<std::string_view> words, const host::Value* json = nullptr);
    /// For a widget that writes again and again while it is dragged: the whole drag is one step.
    void queueDragged(const std::string& line);
    void queueLine(std::string line);

    /// Whether some command is yet to be answered.
    bool isBusy() const { return !queued_.empty() || commandsSent_ != commandsAnswered_; }
    /// Whether the answer under that name is from before the latest command.
    bool isBehind(const std::string& name) const;

    /// The latest commands, and how many there have been in all.
    const std::deque<Exchange>& exchanges() const { return exchanges_; }
    std::size_t countExchanges() const { return commandsAnswered_; }

    /// The latest lines of the game's log, and how many there have been in all.
    const std::deque<LogLine>& log();
    std::size_t countLogLines() const { return logLines_; }
    void addToLog(LogLine line);
    void clearLog() { log_.clear(); }

    /// For tests: `mark` gives the last item a name, and `marks` says where each was in this turn.
    void keepMarks() { keepsMarks_ = true; }
    void mark(std::string_view name);
    host::Value marks(float density) const;

private:
    struct Query;
    struct Queued {
        std::string line;
        /// The World that the panels showed as the user acted.
        std::optional<std::uint64_t> world;
    };
    struct Area {
        float x;
        float y;
        float width;
        float height;
    };

    Query& refresh(const std::string& name, const std::string& line,
                   std::optional<std::uint64_t> version);
    /// Returns whether a message has come.
    bool receive(std::chrono::milliseconds timeout = {});
    void followConnection();
    void sendCommand(Queued command);

    tools::Channel* channel_;
    unsigned connection_ = channel_->connection();
    std::uint64_t turn_ = 1;
    std::uint64_t serial_ = 0;
    bool hasNewQuery_ = false;
    std::map<std::string, std::shared_ptr<Query>, std::less<>> queries_;
    /// One for each line that is yet to be answered.
    std::deque<std::function<void(Reply)>> takers_;
    /// Since when the first of those has waited.
    std::chrono::steady_clock::time_point awaitedSince_;

    GameStatus game_;
    std::uint64_t gameSerial_ = 0;
    /// The game's count of the Worlds that it has had. Each has handles of its own.
    std::optional<std::uint64_t> worlds_;
    std::string selected_;
    /// The selected actor's name, by which it is found again in a restarted game.
    std::string selectedName_;

    std::vector<Queued> queued_;
    std::deque<Exchange> exchanges_;
    std::size_t commandsSent_ = 0;
    std::size_t commandsAnswered_ = 0;
    /// `queueDragged` has been called since the mouse button went down.
    bool isDragging_ = false;

    std::deque<LogLine> log_;
    std::size_t logLines_ = 0;
    std::uint64_t nextLogEntry_ = 0;
    bool awaitsLog_ = false;

    bool keepsMarks_ = false;
    std::map<std::string, Area, std::less<>> marks_;
    std::uint64_t markedIn_ = 0;
};

inline const char* formatBool(bool on) {
    return on ? "true" : "false";
}

}  // namespace graft::panels

#include <graft/restore_macros.h>
