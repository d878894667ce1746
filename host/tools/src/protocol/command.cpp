#include <graft/host/json.hpp>
#include <graft/tools/command.hpp>
#include <graft/tools/members.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace graft::tools {
namespace {

constexpr std::string_view spaces = " \t\r";

std::size_t quotedLength(std::string_view text) {
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') {
        end += text[end] == '\\' ? 2U : 1U;
    }
    return end + 1;
}

template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
}

}  // namespace

std::string commandLine(std::initializer_list<std::string_view> words) {
    std::string line;
    for (const std::string_view word : words) {
        const bool isPlain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
            return letter > ' ' && letter != '"';
        });
        line.append(line.empty() ? "" : " ")
            .append(isPlain ? std::string(word) : host::toJson(std::string(word)));
    }
    return line;
}

host::Result<std::string> takeWord(std::string_view& line) {
    line = trimmed(line);
    const bool quoted = line.starts_with('"');
    const std::string_view word =
        line.substr(0, quoted ? quotedLength(line) : line.find_first_of(spaces));
    line = trimmed(line.substr(word.size()));
    if (!quoted) {
        return std::string(word);
    }
    const host::Result<host::Value> text = host::parseJson(word);
    if (!text) {
        return text.error();
    }
    return *text->as<std::string>();
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::optional<std::uint64_t> parseCount(std::string_view text) {
    return parseWhole<std::uint64_t>(text);
}

std::optional<double> parseNumber(std::string_view text) {
    return parseWhole<double>(text);
}

host::Value messageOf(Reply reply) {
    host::Value message = host::Value::Object{{"ok", static_cast<bool>(reply)}};
    if (reply) {
        message.set("value", std::move(*reply));
    } else {
        message.set("error", graftStatusName(reply.error().code));
        message.set("message", reply.error().message);
    }
    return message;
}

Reply replyIn(host::Value message) {
    if (host::Value* value = message.find("value")) {
        return std::move(*value);
    }
#define GRAFT_CODE_OF(constant, value, name, meaning) constant,
    constexpr auto codes = std::to_array<GraftStatus>({GRAFT_STATUS_TABLE(GRAFT_CODE_OF)});
#undef GRAFT_CODE_OF
    host::Error error{GRAFT_ERROR_UNSUPPORTED, textOf(message, "message")};
    for (const std::string name = textOf(message, "error"); const GraftStatus code : codes) {
        error.code = name == graftStatusName(code) ? code : error.code;
    }
    return error;
}

bool isEvent(const host::Value& message) {
    return message.find("event") != nullptr;
}

const char* nameOf(host::PluginState state) {
    if (state == host::PluginState::loaded) {
        return "loaded";
    }
    return state == host::PluginState::suspended ? "suspended" : "unloaded";
}

}  // namespace graft::tools
