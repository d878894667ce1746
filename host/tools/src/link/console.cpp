#include "link/console.hpp"

#include "console/dispatch.hpp"

#include <algorithm>
#include <array>

namespace graft::tools {
namespace {

using host::Error;
using host::Value;

/// These concern the client, and need no World.
constexpr auto sessionUsages =
    std::to_array<std::string_view>({"subscribe TOPIC", "unsubscribe [TOPIC]", "detach", "help"});

bool isOfSession(std::string_view name) {
    return std::ranges::any_of(sessionUsages,
                               [&](std::string_view usage) { return nameIn(usage) == name; });
}

/// A placeholder is one word, in brackets if it is optional. JSON takes the rest of a line.
bool isWellFormed(std::string_view usage) {
    if (usage.empty() || usage.front() == '[' ||
        usage.find_first_of("\"\t\r\n") != std::string_view::npos) {
        return false;
    }
    for (std::size_t start = 0, end = 0; end != usage.size(); start = end + 1) {
        end = std::min(usage.find(' ', start), usage.size());
        const std::string_view word = usage.substr(start, end - start);
        if (word.find_first_not_of("[]") == std::string_view::npos ||
            word.starts_with('[') != word.ends_with(']') ||
            ((word == "JSON" || word == "[JSON]") && end != usage.size())) {
            return false;
        }
    }
    return true;
}

}  // namespace

Console::Console(host::Runtime& runtime, const std::atomic<bool>* interrupt)
    : services_{&runtime}, interrupt_(interrupt) {
    services_.isInterrupted = [this] {
        // A short command runs to its end, since a script need not wait for the reply.
        constexpr std::chrono::seconds patience(1);
        return (interrupt_ != nullptr && *interrupt_) ||
               (asker_ != nullptr && asker_->isDead &&
                std::chrono::steady_clock::now() - asked_ > patience && asker_->isDead());
    };
}

const Command* Console::findAdded(std::string_view name) const {
    const auto found = std::ranges::find_if(
        added_, [&](const Command& command) { return nameIn(command.usage) == name; });
    return found != added_.end() ? &*found : nullptr;
}

host::Status Console::addCommand(Command command) {
    if (!isWellFormed(command.usage) || !command.run) {
        return Error{GRAFT_ERROR_INVALID_ARGUMENT,
                     "the command \"" + command.usage +
                         R"(" needs a function, and a usage such as "give ACTOR ITEM [N]")"};
    }
    const std::string name(nameIn(command.usage));
    if (name == "in" || name == "also" || name == "amend" || isOfSession(name) ||
        findBuiltIn(name) != nullptr || findAdded(name) != nullptr) {
        return Error{GRAFT_ERROR_INVALID_ARGUMENT, "there is a command \"" + name + "\" already"};
    }
    added_.push_back(std::move(command));
    return {};
}

Game& Console::choose(host::World& world, const WorldSetup& setup) {
    const bool wasHeld = game_ != nullptr && game_->isHeld();
    if (game_ != nullptr && game_->isPlay()) {
        (void)game_->stop();
    }
    const auto known =
        std::ranges::find_if(games_, [&](const Game& game) { return &game.editWorld() == &world; });
    game_ = known != games_.end() ? &*known : &games_.emplace_back(world, services_);
    game_->begin(setup);
    game_->hold(wasHeld);
    return *game_;
}

void Console::tell(void (Game::*note)(const host::World&), const host::World& world) {
    for (Game& game : games_) {
        try {
            (game.*note)(world);
        } catch (const std::bad_alloc&) {
            // Only the rescue of edits needs memory, and an observer must not throw.
        }
    }
}

void Console::noteEnding(const host::World& world) {
    tell(&Game::noteEnding, world);
    endGameOf(world);
}

void Console::endGameOf(const host::World& world) {
    if (game_ != nullptr && &game_->editWorld() == &world) {
        game_ = nullptr;
    }
    // The game ends its Play as it goes, and that World's end comes here again.
    std::list<Game> ending;
    const auto found =
        std::ranges::find_if(games_, [&](const Game& game) { return &game.editWorld() == &world; });
    if (found != games_.end()) {
        ending.splice(ending.end(), games_, found);
    }
}

void Console::endGames() {
    while (!games_.empty()) {
        endGameOf(games_.back().editWorld());
    }
}

Session& Console::open() {
    return sessions_.emplace_back();
}

bool Console::close(Session& session) {
    const bool undoes = !session.hasDetached && services_.runtime != nullptr;
    const bool held = std::exchange(session.holds, false);
    keepsHold_ = keepsHold_ || (held && session.hasDetached);
    const bool letsGo = undoes && held && !keepsHold_ &&
                        std::ranges::none_of(sessions_, &Session::holds) && game_ != nullptr &&
                        game_->isHeld() && game_->hasFrames();
    if (letsGo) {
        game_->hold(false);
    }
    if (undoes && measurer_ == &session && checkBetweenFrames()) {
        services_.measure(Costs::Detail::off);
    }
    measurer_ = measurer_ != &session ? measurer_ : nullptr;
    sessions_.remove_if([&](const Session& each) { return &each == &session; });
    return letsGo;
}

host::Status Console::checkBetweenFrames() const {
    if (services_.runtime == nullptr) {
        return Error{GRAFT_ERROR_WRONG_PHASE, "the Runtime has ended"};
    }
    return services_.runtime->checkBetweenFrames("the tools can be used");
}

Reply Console::answer(Session& session, std::string_view line) try {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (line.size() > longestLine) {
        return Error{GRAFT_ERROR_OVER_LIMIT, "a line has at most 16 MiB"};
    }
    if (const host::Status status = checkBetweenFrames(); !status) {
        return status.error();
    }
    const std::uint64_t holds = services_.holds;
    const Costs::Detail detail = services_.costs.detail();
    const Session* const outer = std::exchange(asker_, &session);
    asked_ = std::chrono::steady_clock::now();
    Reply reply =
        answerOwn(session, line.substr(line.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
    asker_ = outer;
    followHolds(session, holds);
    measurer_ = services_.costs.detail() != detail ? &session : measurer_;
    return reply;
} catch (const std::bad_alloc&) {
    asker_ = nullptr;
    return Error{GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};
} catch (const std::exception& exception) {
    // As for a path that the system cannot spell. No line may end the game.
    asker_ = nullptr;
    return Error{GRAFT_ERROR_EXCEPTION, std::string("the command has failed: ") + exception.what()};
}

void Console::followHolds(Session& session, std::uint64_t holdsBefore) {
    if (game_ != nullptr && game_->isHeld()) {
        session.holds = session.holds || services_.holds != holdsBefore;
        return;
    }
    keepsHold_ = false;
    for (Session& each : sessions_) {
        each.holds = false;
    }
}

Reply Console::answerOwn(Session& session, std::string_view line) {
    std::string_view rest = line;
    const host::Result<std::string> name = takeWord(rest);
    if (!name || !isOfSession(*name)) {
        return run(line, Allowed::all);
    }
    if (*name == "subscribe" || *name == "unsubscribe") {
        return reply(*name == "subscribe" ? subscribe(session, rest)
                                          : session.subscriptions.remove(rest));
    }
    if (!rest.empty()) {
        return Error{GRAFT_ERROR_INVALID_ARGUMENT,
                     "there is too much: " + std::string(rest) + "; usage: " + *name};
    }
    session.hasDetached = session.hasDetached || *name == "detach";
    return *name == "help" ? listCommands() : Value();
}

Reply Console::listCommands() const {
    Value::List usages;
    for (const BuiltInCommand& command : builtInCommands()) {
        usages.emplace_back(std::string(command.usage));
    }
    for (const std::string_view usage : sessionUsages) {
        usages.emplace_back(std::string(usage));
    }
    for (const Command& command : added_) {
        usages.emplace_back(command.usage);
    }
    return Value(std::move(usages));
}

Reply Console::run(std::string_view line, Allowed allowed) {
    Invocation invocation;
    const host::Result<std::string> name = takeName(line, invocation);
    if (!name) {
        return name.error();
    }
    const BuiltInCommand* const builtIn = findBuiltIn(*name);
    const Command* const added = findAdded(*name);
    if (builtIn == nullptr && added == nullptr) {
        return Error{GRAFT_ERROR_UNKNOWN_COMMAND,
                     "there is no command \"" + *name + "\"; `help` lists them"};
    }
    if (game_ == nullptr) {
        return Error{GRAFT_ERROR_WRONG_PHASE, "the game has no World at present"};
    }
    game_->followOpening();
    if (invocation.world.value_or(services_.worlds) != services_.worlds) {
        return Error{GRAFT_ERROR_STALE_HANDLE,
                     "the game has gone on to another World, so the command was not run"};
    }
    if (builtIn == nullptr) {
        return runAdded(*added, line);
    }
    if (const host::Status status = readArguments(
            *game_, builtIn->usage, builtIn->use == BuiltInCommand::Use::past, line, invocation);
        !status) {
        return status.error();
    }
    if (builtIn->useWith(invocation) != asQuery) {
        if (allowed == Allowed::queries) {
            return Error{GRAFT_ERROR_INVALID_ARGUMENT, "with JSON, `" + *name + "` is no query"};
        }
        ++services_.changes;
        beginTurn();
    }
    return runBuiltIn(*game_, *builtIn, std::move(invocation));
}

// The command may choose another World, or end this one.
Reply Console::runAdded(const Command& command, std::string_view line) {
    Invocation invocation;
    if (const host::Status status = readArguments(*game_, command.usage, false, line, invocation);
        !status) {
        return status.error();
    }
    if (!command.isQuery) {
        ++services_.changes;
        beginTurn();
    }
    const std::string failed = "`" + std::string(nameIn(command.usage)) + "` threw ";
    try {
        const Reply reply = command.run(invocation);
        return reply && game_ != nullptr ? game_->handles().formatAll(*reply) : reply;
    } catch (const std::exception& exception) {
        return Error{GRAFT_ERROR_EXCEPTION, failed + "an exception: " + exception.what()};
    } catch (...) {
        return Error{GRAFT_ERROR_EXCEPTION, failed + "something that is no std::exception"};
    }
}

bool Console::isQuery(std::string_view line) const {
    const host::Result<std::string> name = takeWord(line);
    const BuiltInCommand* const builtIn = name ? findBuiltIn(*name) : nullptr;
    const Command* const added = name ? findAdded(*name) : nullptr;
    return builtIn != nullptr ? builtIn->useWith({}) == asQuery
                              : added != nullptr && added->isQuery;
}

host::Status Console::subscribe(Session& session, std::string_view topic) const {
    if (topic != "log" && topic != "reports" && !isQuery(topic)) {
        return Error{GRAFT_ERROR_INVALID_ARGUMENT,
                     "a topic is `log`, `reports`, or a command that only reads the present, such "
                     "as `get hero game.Health hp`; usage: subscribe TOPIC"};
    }
    return session.subscriptions.add(topic, services_.log);
}

void Console::noteReport(const host::Report& report) {
    ++services_.reports;
    ++services_.changes;
    for (Session& session : sessions_) {
        session.subscriptions.noteReport(report);
    }
}

bool Console::compareNextValue(Session& session, std::vector<host::Value>& events) {
    return checkBetweenFrames() &&
           session.subscriptions.compareNext(
               turn_, game_ != nullptr ? game_->world().frame() : 0,
               [this](std::string_view line) { return run(line, Allowed::queries); }, events);
}

}  // namespace graft::tools
