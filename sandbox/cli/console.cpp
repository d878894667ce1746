#include "cli/console.hpp"

#include "cli/printing.hpp"
#include "system/program.hpp"
#include "system/stop_signal.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::sandbox {
namespace {

void printMessage(const host::Value& message) try {
    dataOutput() << host::toJson(message) << std::endl;
} catch (const std::bad_alloc&) {
    dataOutput() << R"({"ok":false,"error":"out_of_memory","message":"memory ran out"})"
                 << std::endl;
}

/// Takes the command's name from the line.
std::string takeCommandName(std::string_view& line) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    line.remove_prefix(line.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    const host::Result<std::string> name = tools::takeWord(line);
    return name ? *name : "";
}

}  // namespace

void Console::read(std::chrono::milliseconds timeout) {
    const std::optional<std::string> bytes = readInput(timeout);
    hasInputEnded_ = !bytes;
    reader_.add(bytes.value_or(reader_.rest().empty() ? "" : "\n"), [&](std::string line) {
        lines_.push_back(std::move(line));
        waitingSince_.reset();
    });
}

void Console::printMessages(std::chrono::milliseconds timeout) {
    while (const std::optional<host::Value> message =
               channel_->receive(std::exchange(timeout, {}))) {
        unanswered_ -= tools::isEvent(*message) ? 0U : 1U;
        printMessage(*message);
    }
}

tools::Reply Console::ask(const std::string& line) {
    constexpr std::chrono::milliseconds slice(50);
    channel_->send(line);
    ++unanswered_;
    for (;;) {
        if (std::optional<host::Value> message = channel_->receive(slice)) {
            if (!tools::isEvent(*message) && --unanswered_ == 0) {
                return tools::replyIn(std::move(*message));
            }
            printMessage(*message);
        } else if (stopRequested()) {
            return host::Error{GRAFT_ERROR_IO, "the game has not answered"};
        }
    }
}

tools::Reply Console::runInWindow(const WindowCommand& command, std::string_view rest) {
    const bool takesWord = command.usage.find(' ') != std::string_view::npos;
    const bool lacksWord = takesWord && rest.empty() && !command.usage.ends_with(']');
    const host::Result<std::string> word = takesWord ? tools::takeWord(rest) : std::string();
    if (!word || lacksWord || !rest.empty()) {
        return host::Error{GRAFT_ERROR_INVALID_ARGUMENT, "usage: " + std::string(command.usage)};
    }
    return command.run(
        display_, [this](const std::string& line) { return ask(line); }, *word);
}

bool Console::passOn() {
    constexpr std::size_t mostUnanswered = 256;
    constexpr std::chrono::seconds timeToRestart(10);
    std::string_view rest = lines_.front();
    const std::string name = isAttached_ ? takeCommandName(rest) : "";
    const std::span<const WindowCommand> commands = windowCommands();
    const auto own = std::ranges::find_if(commands, [&](const WindowCommand& command) {
        return command.usage.substr(0, command.usage.find(' ')) == name;
    });
    if (own != commands.end()) {
        if (unanswered_ != 0) {
            return false;
        }
        printMessage(tools::messageOf(runInWindow(*own, rest)));
        lines_.pop_front();
        return true;
    }
    if (channel_->connection() == 0) {
        waitingSince_ = waitingSince_.value_or(Clock::now());
        if (Clock::now() - *waitingSince_ < timeToRestart) {
            return false;
        }
    }
    if (unanswered_ == mostUnanswered) {
        return false;
    }
    const bool isLast = name == "detach" && rest.empty();
    ++unanswered_;
    channel_->send(std::move(lines_.front()));
    lines_.erase(lines_.begin(), isLast ? lines_.end() : lines_.begin() + 1);
    hasInputEnded_ = hasInputEnded_ || isLast;
    return true;
}

bool Console::pump(std::chrono::milliseconds timeout) {
    if (lines_.empty() && !hasInputEnded_) {
        read(unanswered_ == 0 ? std::exchange(timeout, {}) : std::chrono::milliseconds());
    }
    while (!lines_.empty() && !stopRequested() && passOn()) {
        printMessages({});
    }
    const bool isOver = hasInputEnded_ && lines_.empty();
    printMessages(unanswered_ != 0 || !lines_.empty() ? timeout : std::chrono::milliseconds());
    return !isOver || unanswered_ != 0;
}

}  // namespace graft::sandbox
