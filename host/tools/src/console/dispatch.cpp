#include "console/dispatch.hpp"

#include "console/edit_tracking.hpp"
#include "console/references.hpp"

#include <graft/host/json.hpp>

#include <algorithm>

namespace graft::tools {
namespace {

using host::Error;
using host::Result;
using host::Status;
using host::Value;

Error usageError(std::string_view usage, const std::string& problem) {
    return {GRAFT_ERROR_INVALID_ARGUMENT, problem + "; usage: " + std::string(usage)};
}

Status readPastActor(const Game& game, const std::string& word, Invocation& arguments) {
    const Result<GraftActor> actor =
        Handles::isHandle(word) ? game.handles().read(word) : Result<GraftActor>(0);
    arguments.pastActor = actor && *actor != 0 ? host::formatHandle(*actor) : word;
    return actor ? Status() : actor.error();
}

/// Reads one argument from `line`, for a placeholder of the command's usage.
Status readArgument(const Game& game, std::string_view usage, bool isAboutPast,
                    const std::string& placeholder, std::string_view& line, Invocation& arguments) {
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
        return isAboutPast ? readPastActor(game, *word, arguments)
               : actor     ? Status()
                           : actor.error();
    }
    std::string wanted = placeholder;
    if (placeholder == "N" || placeholder == "PEER" || placeholder == "SIZE" ||
        placeholder == "FRAME" || placeholder == "FRAMES") {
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
    return fits ? Status() : usageError(usage, "\"" + *word + "\" is not " + wanted);
}

}  // namespace

host::Result<std::string> takeName(std::string_view& line, Invocation& invocation) {
    const Result<std::string> name = takeWord(line);
    invocation.continuesStep = name && *name == "also";
    return invocation.continuesStep ? takeWord(line) : name;
}

std::string_view nameIn(std::string_view usage) {
    return usage.substr(0, usage.find(' '));
}

const BuiltInCommand* findBuiltIn(std::string_view name) {
    const std::span<const BuiltInCommand> all = builtInCommands();
    const auto found = std::ranges::find_if(
        all, [&](const BuiltInCommand& command) { return nameIn(command.usage) == name; });
    return found != all.end() ? &*found : nullptr;
}

host::Status readArguments(const Game& game, std::string_view usage, bool isAboutPast,
                           std::string_view line, Invocation& invocation) {
    for (std::string_view placeholders = usage.substr(nameIn(usage).size());
         !placeholders.empty();) {
        std::string placeholder = *takeWord(placeholders);
        const bool optional = placeholder.starts_with('[');
        const bool repeats = placeholder.ends_with("...]");
        if (line.empty() && !optional) {
            return usageError(usage, placeholder + " is missing");
        }
        std::erase_if(placeholder, [](char letter) { return letter == '[' || letter == ']'; });
        for (bool first = true; !line.empty() && (first || repeats); first = false) {
            if (Status status =
                    readArgument(game, usage, isAboutPast, placeholder, line, invocation);
                !status) {
                return status;
            }
        }
    }
    return line.empty() ? Status() : usageError(usage, "there is too much: " + std::string(line));
}

Reply runBuiltIn(Game& game, const BuiltInCommand& command, Invocation invocation) {
    if (const Status status = readHandles(game, invocation); !status) {
        return status.error();
    }
    Reply reply =
        game.isPlay() ? command.run(game, invocation) : runAndTrack(game, command, invocation);
    if (reply) {
        *reply = game.handles().formatAll(std::move(*reply));
    }
    return reply;
}

Reply runLine(Game& game, std::string_view line) {
    Invocation invocation;
    const std::string name = *takeName(line, invocation);
    const BuiltInCommand& command = *findBuiltIn(name);
    const Status status = readArguments(game, command.usage, false, line, invocation);
    return status ? runBuiltIn(game, command, std::move(invocation)) : status.error();
}

}  // namespace graft::tools
