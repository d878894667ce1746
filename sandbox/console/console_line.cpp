#include "console/console_line.hpp"

#include <graft/host/json.hpp>

#include <algorithm>
#include <charconv>

namespace graft::sandbox {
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

}  // namespace graft::sandbox
