#include <graft/host/json.hpp>
#include <graft/panels/ui_context.hpp>
#include <graft/tools/schemas.hpp>

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace graft::panels {
namespace {

bool makesActor(std::string_view line) {
    const host::Result<std::string> name = tools::takeWord(line);
    return name && (*name == "spawn" || *name == "clone" || *name == "acquire" || *name == "place");
}

const host::Value& valueIn(const UiContext::Answer* answer) {
    static const host::Value null;
    return answer != nullptr && answer->reply ? *answer->reply : null;
}

}  // namespace

struct UiContext::Query {
    /// An answer waits here until the next turn, so that none changes while a panel draws it.
    std::optional<Answer> arrived;
    std::optional<Answer> shown;
    std::optional<host::Schema> schema;
    bool isPending = false;
    std::uint64_t usedIn = 0;
    /// What was last sent.
    std::string line;
    std::optional<std::uint64_t> version;
    /// How many commands had been sent before that line, and before the line of `shown`.
    std::size_t sentAfter = 0;
    std::size_t arrivedAfter = 0;
    std::size_t shownAfter = 0;
};

bool UiContext::receive(std::chrono::milliseconds timeout) {
    bool hasCome = false;
    while (std::optional<host::Value> message =
               channel_->receive(hasCome ? std::chrono::milliseconds() : timeout)) {
        hasCome = true;
        if (!tools::isEvent(*message) && !takers_.empty()) {
            const std::function<void(Reply)> take = std::move(takers_.front());
            takers_.pop_front();
            awaitedSince_ = std::chrono::steady_clock::now();
            take(tools::replyIn(std::move(*message)));
        }
    }
    return hasCome;
}

void UiContext::request(std::string line, std::function<void(Reply)> take) {
    // What was meant for one game must not reach the next.
    if (connection_ != channel_->connection()) {
        take(host::Error{GRAFT_ERROR_IO, "the game has just come or gone"});
        return;
    }
    awaitedSince_ = takers_.empty() ? std::chrono::steady_clock::now() : awaitedSince_;
    takers_.push_back(std::move(take));
    channel_->send(std::move(line));
    receive();
}

bool UiContext::settle() {
    constexpr std::chrono::seconds patience(5);
    while (!takers_.empty() && receive(patience)) {
    }
    return std::exchange(hasNewQuery_, false) || connection_ != channel_->connection();
}

void UiContext::followConnection() {
    const unsigned connection = channel_->connection();
    if (std::exchange(connection_, connection) == connection) {
        return;
    }
    receive();
    queries_.clear();
    game_ = {};
    worlds_.reset();
    selected_.clear();
    nextLogEntry_ = 0;
    if (connection != 0 && !selectedName_.empty()) {
        request(tools::commandLine({"find", selectedName_}), [this](const Reply& found) {
            selected_ = found && selected_.empty() ? textOf(*found, "handle") : selected_;
        });
    }
}

void UiContext::sendCommand(Queued command) {
    constexpr std::size_t mostKept = 200;
    ++commandsSent_;
    // By the time that the line arrives, its handles may mean the actors of another World.
    const bool hasHandles = command.world && command.line.find('#') != std::string::npos;
    std::string sent =
        (hasHandles ? "in " + std::to_string(*command.world) + " " : "") + command.line;
    request(std::move(sent), [this, line = std::move(command.line)](Reply reply) {
        if (reply && makesActor(line)) {
            select(textOf(*reply));
        }
        exchanges_.push_back({line, std::move(reply)});
        ++commandsAnswered_;
        if (exchanges_.size() > mostKept) {
            exchanges_.pop_front();
        }
    });
}

void UiContext::update() {
    isDragging_ = isDragging_ && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    for (Queued& command : std::exchange(queued_, {})) {
        sendCommand(std::move(command));
    }
    followConnection();
    receive();
    ++turn_;
    std::erase_if(queries_, [&](const auto& named) { return named.second->usedIn + 2 < turn_; });
}

UiContext::Query& UiContext::refresh(const std::string& name, const std::string& line,
                                     std::optional<std::uint64_t> version) {
    std::shared_ptr<Query>& query = queries_[name];
    if (!query) {
        query = std::make_shared<Query>();
    }
    if (std::exchange(query->usedIn, turn_) == turn_) {
        return *query;
    }
    receive();
    if (!query->isPending && (!version || query->version != version || query->line != line)) {
        hasNewQuery_ = hasNewQuery_ || query->line != line;
        query->isPending = true;
        query->line = line;
        query->version = version;
        query->sentAfter = commandsSent_;
        request(line, [this, asked = query](Reply reply) {
            asked->isPending = false;
            asked->arrived = Answer{{asked->line, std::move(reply)}, ++serial_};
            asked->arrivedAfter = asked->sentAfter;
        });
    }
    if (query->arrived) {
        query->shown = std::exchange(query->arrived, std::nullopt);
        query->shownAfter = query->arrivedAfter;
        query->schema.reset();
    }
    return *query;
}

const UiContext::Answer* UiContext::ask(const std::string& name, const std::string& line,
                                        std::optional<std::uint64_t> version) {
    const Query& query = refresh(name, line, version);
    return query.shown ? &*query.shown : nullptr;
}

const host::Value& UiContext::valueOf(const std::string& line,
                                      std::optional<std::uint64_t> version) {
    return valueIn(ask(line, line, version));
}

bool UiContext::isBehind(const std::string& name) const {
    const auto found = queries_.find(name);
    return found == queries_.end() || found->second->shownAfter != commandsSent_;
}

const UiContext::GameStatus& UiContext::game() {
    const Answer* answer = ask("status", "status");
    if (answer == nullptr || std::exchange(gameSerial_, answer->serial) == answer->serial) {
        return game_;
    }
    const host::Value& status = valueIn(answer);
    game_ = {!status.isNull(),          countOf(status, "frame"),  countOf(status, "oldest"),
             countOf(status, "newest"), isTrue(status, "held"),    isTrue(status, "replaying"),
             isTrue(status, "play"),    isTrue(status, "unsaved"), status};
    if (const std::uint64_t worlds = countOf(status, "worlds");
        game_.isThere && std::exchange(worlds_, worlds).value_or(worlds) != worlds) {
        select({});
    }
    return game_;
}

std::string UiContext::problem() {
    constexpr std::chrono::seconds patience(2);
    const Answer* answer = ask("status", "status");
    if (!takers_.empty() && std::chrono::steady_clock::now() - awaitedSince_ > patience) {
        return "the game does not answer; it is busy, or has been stopped";
    }
    return answer != nullptr && !answer->reply ? answer->reply.error().message : "";
}

const host::Schema* UiContext::schemaOf(std::string_view type) {
    const std::string line = tools::commandLine({"type", type});
    Query& query =
        refresh(line, line, countOf(game().all, "reports") + countOf(game().all, "worlds"));
    if (!query.schema && query.shown && query.shown->reply) {
        query.schema = tools::schemaIn(*query.shown->reply);
    }
    return query.schema ? &*query.schema : nullptr;
}

void UiContext::select(std::string handle) {
    selected_ = std::move(handle);
    selectedName_.clear();
}

const host::Value& UiContext::selection() {
    game();
    if (selected_.empty()) {
        return valueIn(nullptr);
    }
    const std::string asked = selected_;
    const host::Value& found = valueOf(tools::commandLine({"find", asked}));
    if (!found.isNull() && selected_ == asked) {
        // An actor of Play gets another handle once it is paired with one of Edit.
        selected_ = textOf(found, "handle");
        selectedName_ = textOf(found, "word") == textOf(found, "name") ? textOf(found, "name") : "";
    }
    return found;
}

void UiContext::queue(std::initializer_list<std::string_view> words, const host::Value* json) {
    queueLine(tools::commandLine(words) + (json != nullptr ? " " + host::toJson(*json) : ""));
}

void UiContext::queueDragged(const std::string& line) {
    queueLine((std::exchange(isDragging_, true) ? "also " : "") + line);
}

void UiContext::queueLine(std::string line) {
    queued_.push_back({std::move(line), worlds_});
}

void UiContext::addToLog(LogLine line) {
    constexpr std::size_t mostKept = 5000;
    log_.push_back(std::move(line));
    ++logLines_;
    if (log_.size() > mostKept) {
        log_.pop_front();
    }
}

const std::deque<UiContext::LogLine>& UiContext::log() {
    if (countOf(game().all, "log") > nextLogEntry_ && !std::exchange(awaitsLog_, true)) {
        hasNewQuery_ = true;
        request("log " + std::to_string(nextLogEntry_), [this](const Reply& reply) {
            awaitsLog_ = false;
            if (!reply) {
                return;
            }
            nextLogEntry_ = countOf(*reply, "next");
            for (const host::Value& entry : elementsOf(*reply, "entries")) {
                addToLog({textOf(entry, "level"), textOf(entry, "source"), textOf(entry, "text")});
            }
        });
    }
    return log_;
}

void UiContext::mark(std::string_view name) {
    if (std::exchange(markedIn_, turn_) != turn_) {
        marks_.clear();
    }
    if (keepsMarks_ && ImGui::IsItemVisible()) {
        const ImVec2 corner = ImGui::GetItemRectMin();
        const ImVec2 size = ImGui::GetItemRectSize();
        marks_.insert_or_assign(std::string(name), Area{corner.x, corner.y, size.x, size.y});
    }
}

host::Value UiContext::marks(float density) const {
    host::Value::Object all;
    const auto pixels = [=](float length) { return std::lround(length * density); };
    for (const auto& [name, area] : marks_) {
        all.push_back({name, host::Value::List{pixels(area.x), pixels(area.y), pixels(area.width),
                                               pixels(area.height)}});
    }
    return all;
}

}  // namespace graft::panels
