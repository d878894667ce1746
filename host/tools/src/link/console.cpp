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

Reply unsubscribe(Session& session, std::string_view topic) {
    const bool all = topic.empty();
    bool had = std::erase_if(session.values, [&](const Session::WatchedValue& each) {
                   return all || each.line == topic;
               }) != 0;
    if (all || topic == "log") {
        had = std::exchange(session.nextLogEntry, std::nullopt) || had;
    }
    if (all || topic == "reports") {
        had = std::exchange(session.wantsReports, false) || had;
        session.reports.clear();
    }
    return had || all ? Reply(Value())
                      : Error{GRAFT_ERROR_INVALID_ARGUMENT,
                              "there is no subscription to `" + std::string(topic) + "`"};
}

void addLogEvents(const LogBuffer& log, std::uint64_t& next, std::vector<Value>& events) {
    std::uint64_t missed = std::max(next, log.oldest()) - next;
    for (next += missed; next < log.next(); ++next) {
        Value::Object event = log.at(next);
        event.insert(event.begin(), {"event", "log"});
        if (missed != 0) {
            event.push_back({"missed", std::exchange(missed, 0)});
        }
        events.emplace_back(std::move(event));
    }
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
                         "\" needs a function, and a usage such as \"give ACTOR ITEM [N]\""};
    }
    const std::string name(nameIn(command.usage));
    if (name == "also" || isOfSession(name) || findBuiltIn(name) != nullptr ||
        findAdded(name) != nullptr) {
        return Error{GRAFT_ERROR_INVALID_ARGUMENT, "there is a command \"" + name + "\" already"};
    }
    added_.push_back(std::move(command));
    return {};
}

Session& Console::open() {
    return sessions_.emplace_back();
}

bool Console::close(Session& session) {
    const bool undoes = !session.hasDetached && services_.runtime != nullptr;
    const bool letsGo =
        undoes && holder_ == &session && game_ && game_->isHeld() && game_->hasFrames();
    if (letsGo) {
        game_->hold(false);
    }
    if (undoes && measurer_ == &session && checkBetweenFrames()) {
        services_.measure(Costs::Detail::off);
    }
    holder_ = holder_ != &session ? holder_ : nullptr;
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
    const bool wasHeld = game_ && game_->isHeld();
    const Costs::Detail detail = services_.costs.detail();
    const Session* const outer = std::exchange(asker_, &session);
    asked_ = std::chrono::steady_clock::now();
    Reply reply =
        answerOwn(session, line.substr(line.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
    asker_ = outer;
    holder_ = !wasHeld && game_ && game_->isHeld() ? &session : holder_;
    measurer_ = services_.costs.detail() != detail ? &session : measurer_;
    return reply;
} catch (const std::bad_alloc&) {
    asker_ = nullptr;
    return Error{GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};
}

Reply Console::answerOwn(Session& session, std::string_view line) {
    std::string_view rest = line;
    const host::Result<std::string> name = takeWord(rest);
    if (!name || !isOfSession(*name)) {
        return run(line, Allowed::all);
    }
    if (*name == "subscribe" || *name == "unsubscribe") {
        return *name == "subscribe" ? subscribe(session, rest) : unsubscribe(session, rest);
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
    if (!game_) {
        return Error{GRAFT_ERROR_WRONG_PHASE, "the game has no World at present"};
    }
    game_->followOpening();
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
        return reply && game_ ? game_->handles().formatAll(*reply) : reply;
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

Reply Console::subscribe(Session& session, std::string_view topic) {
    constexpr std::size_t mostValues = 256;
    constexpr std::size_t longestTopic = 4096;
    if (topic == "log") {
        session.nextLogEntry = session.nextLogEntry.value_or(services_.log.next());
    } else if (topic == "reports") {
        session.wantsReports = true;
    } else if (!isQuery(topic)) {
        return Error{GRAFT_ERROR_INVALID_ARGUMENT,
                     "a topic is `log`, `reports`, or a command that only reads, such as `get hero "
                     "game.Health hp`; usage: subscribe TOPIC"};
    } else if (std::ranges::count(session.values, topic, &Session::WatchedValue::line) == 0) {
        if (session.values.size() == mostValues || topic.size() > longestTopic) {
            return Error{GRAFT_ERROR_OVER_LIMIT,
                         "a client has at most 256 subscriptions to values, of 4096 bytes each"};
        }
        session.values.push_back({std::string(topic)});
        session.comparedIn = 0;
    }
    return Value();
}

void Console::noteReport(const host::Report& report) {
    constexpr std::size_t mostWaiting = 256;
    ++services_.reports;
    ++services_.changes;
    for (Session& session : sessions_) {
        if (session.wantsReports) {
            session.reports.emplace_back(
                Value::Object{{"event", "report"}, {"value", toValue(report)}});
        }
        if (session.reports.size() > mostWaiting) {
            session.reports.pop_front();
        }
    }
}

void Console::compareValues(Session& session, std::vector<host::Value>& events) {
    for (Session::WatchedValue& watched : session.values) {
        Value message = messageOf(run(watched.line, Allowed::queries));
        if (watched.told == message) {
            continue;
        }
        Value::Object event{{"event", "value"},
                            {"of", watched.line},
                            {"frame", game_ ? game_->world().frame() : 0}};
        const Value::Object& members = *message.as<Value::Object>();
        event.insert(event.end(), members.begin() + 1, members.end());
        events.emplace_back(std::move(event));
        watched.told = std::move(message);
    }
}

std::vector<host::Value> Console::takeEvents(Session& session) {
    std::vector<Value> events;
    if (session.nextLogEntry) {
        addLogEvents(services_.log, *session.nextLogEntry, events);
    }
    std::ranges::move(session.reports, std::back_inserter(events));
    session.reports.clear();
    if (!session.values.empty() && checkBetweenFrames() &&
        std::exchange(session.comparedIn, turn_) != turn_) {
        compareValues(session, events);
    }
    return events;
}

}  // namespace graft::tools
