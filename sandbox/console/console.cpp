#include "console/console.hpp"

#include "console/console_line.hpp"
#include "console/edit_tracking.hpp"
#include "console/references.hpp"
#include "system/program.hpp"
#include "system/stop_signal.hpp"

#include <graft/host/json.hpp>

#include <istream>
#include <ostream>

namespace graft::sandbox {
namespace {

using host::Error;
using host::Result;
using host::Status;
using host::Value;

constexpr std::size_t longestLine = std::size_t{16} << 20U;

Error usageError(const Command& command, const std::string& problem) {
    return {GRAFT_ERROR_INVALID_ARGUMENT, problem + "; usage: " + std::string(command.usage)};
}

Status readPastActor(const Game& game, const std::string& word, Arguments& arguments) {
    const Result<GraftActor> actor =
        Handles::isHandle(word) ? game.handles().read(word) : Result<GraftActor>(0);
    arguments.pastActor = actor && *actor != 0 ? host::formatHandle(*actor) : word;
    return actor ? Status() : actor.error();
}

/// Reads one argument from `line`, for a placeholder of the command's usage.
Status readArgument(const Game& game, const Command& command, const std::string& placeholder,
                    std::string_view& line, Arguments& arguments) {
    if (placeholder == "JSON") {
        const Result<Value> json = host::parseJson(std::exchange(line, {}));
        arguments.json = json ? *json : Value();
        return json ? Status()
                    : Error{json.error().code, "the value is not JSON (a string needs quotes): " +
                                                   json.error().message};
    }
    const Result<std::string> word = takeWord(line);
    if (!word) {
        return word.error();
    }
    bool fits = true;
    if (placeholder == "ACTOR") {
        const Result<GraftActor> actor = findActor(game, *word);
        arguments.actor = actor ? *actor : 0;
        return command.isAboutPast ? readPastActor(game, *word, arguments)
               : actor             ? Status()
                                   : actor.error();
    }
    std::string wanted = placeholder;
    if (placeholder == "N" || placeholder == "PEER" || placeholder == "SIZE" ||
        placeholder == "FRAMES") {
        fits = parseCount(*word).has_value();
        arguments.count = parseCount(*word).value_or(0);
        wanted = "a whole number";
    } else if (placeholder == "NUMBER") {
        fits = parseNumber(*word).has_value();
        arguments.number = parseNumber(*word).value_or(0);
        wanted = "a number";
    } else if (placeholder == "true|false") {
        fits = *word == "true" || *word == "false";
        arguments.on = *word == "true";
    } else {
        // A placeholder that is not in capitals stands for itself.
        fits = (placeholder.front() >= 'A' && placeholder.front() <= 'Z') || *word == placeholder;
        arguments.words.push_back(*word);
    }
    return fits ? Status() : usageError(command, "\"" + *word + "\" is not " + wanted);
}

Result<Value> runCommand(Game& game, const Command& command, std::string_view placeholders,
                         std::string_view line, bool continuesStep) {
    Arguments arguments;
    arguments.continuesStep = continuesStep;
    while (!placeholders.empty()) {
        std::string placeholder = *takeWord(placeholders);
        const bool optional = placeholder.starts_with('[');
        const bool repeats = placeholder.ends_with("...]");
        if (line.empty() && !optional) {
            return usageError(command, placeholder + " is missing");
        }
        std::erase_if(placeholder, [](char letter) { return letter == '[' || letter == ']'; });
        for (bool first = true; !line.empty() && (first || repeats); first = false) {
            if (const Status status = readArgument(game, command, placeholder, line, arguments);
                !status) {
                return status.error();
            }
        }
    }
    if (!line.empty()) {
        return usageError(command, "there is too much: " + std::string(line));
    }
    if (const Status status = readHandles(game, arguments); !status) {
        return status.error();
    }
    const Reply reply =
        game.isPlay() ? command.run(game, arguments) : runAndTrack(game, command, arguments);
    return reply ? game.handles().formatAll(*reply) : reply;
}

void answerLine(Game& game, std::string_view line, std::ostream& output) try {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    const Reply result =
        line.size() > longestLine
            ? Error{GRAFT_ERROR_OVER_LIMIT, "a line has at most 16 MiB"}
            : runLine(game,
                      line.substr(line.starts_with(byteOrderMark) ? byteOrderMark.size() : 0));
    const Value reply = result ? Value::Object{{"ok", true}, {"value", *result}}
                               : Value::Object{{"ok", false},
                                               {"error", graftStatusName(result.error().code)},
                                               {"message", result.error().message}};
    output << host::toJson(reply) << std::endl;
} catch (const std::bad_alloc&) {
    output << R"({"ok":false,"error":"out_of_memory","message":"memory ran out"})" << std::endl;
}

/// Keeps only enough of an overlong line to show that it is too long.
bool readLine(std::istream& input, std::string& line) {
    line.clear();
    for (char letter = 0; input.get(letter) && letter != '\n';) {
        line.append(line.size() <= longestLine ? 1 : 0, letter);
    }
    return input || !line.empty();
}

}  // namespace

Reply runLine(Game& game, std::string_view line) try {
    Result<std::string> name = takeWord(line);
    const bool continuesStep = name && *name == "also";
    if (continuesStep) {
        name = takeWord(line);
    }
    if (!name) {
        return name.error();
    }
    for (const Command& command : commands()) {
        std::string_view placeholders = command.usage;
        if (*takeWord(placeholders) == *name) {
            return runCommand(game, command, placeholders, line, continuesStep);
        }
    }
    return Error{GRAFT_ERROR_UNKNOWN_COMMAND,
                 "there is no command \"" + *name + "\"; `help` lists them"};
} catch (const std::bad_alloc&) {
    return Error{GRAFT_ERROR_OUT_OF_MEMORY, "memory ran out"};
}

void runConsole(Game& game, std::istream& input, std::ostream& output) {
    for (std::string line; !stopRequested() && readLine(input, line);) {
        answerLine(game, line, output);
    }
}

bool NonBlockingConsole::answer(Game& game, std::ostream& output) {
    const std::optional<std::string> input = waitingInput();
    pending_ += input.value_or(pending_.empty() ? "" : "\n");
    std::size_t start = 0;
    for (std::size_t end = 0; (end = pending_.find('\n', start)) != std::string::npos;
         start = end + 1) {
        answerLine(game, std::string_view(pending_).substr(start, end - start), output);
    }
    pending_.erase(0, start);
    pending_.resize(std::min(pending_.size(), longestLine + 1));
    return input.has_value();
}

}  // namespace graft::sandbox
