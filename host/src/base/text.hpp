// Building messages for people.
#pragma once

#include <graft/abi/base.h>
#include <graft/host/result.hpp>

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace graft::host {

inline void appendPart(std::string& text, std::string_view part) {
    text += part;
}

template <class Number>
requires std::is_arithmetic_v<Number>
void appendPart(std::string& text, Number part) {
    std::array<char, 32> digits{};
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), part).ptr);
}

/// Joins strings and numbers. No part is a format string, so users' text stays text.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    (appendPart(text, parts), ...);
    return text;
}

template <class... Parts>
Error failure(GraftStatus code, const Parts&... parts) {
    return {code, concat(parts...)};
}

/// The same error, with `parts` in front to say where it happened.
template <class... Parts>
Error within(const Error& error, const Parts&... parts) {
    return failure(error.code, parts..., error.message);
}

inline std::string_view view(GraftText text) {
    return text.data != nullptr ? std::string_view(text.data, text.size) : std::string_view();
}

inline GraftText abiText(std::string_view text) {
    return {text.data(), text.size()};
}

/// The number that all of `text` spells in decimal, if it fits.
template <class Integer>
std::optional<Integer> parseDecimal(std::string_view text) {
    Integer number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
}

/// Such as "0x1f".
std::string hexadecimal(std::uint64_t number);

/// Each changes only ASCII letters, whatever the locale.
constexpr char lowerCaseOf(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}
std::string inLowerCase(std::string_view text);

std::string join(std::span<const std::string> parts, std::string_view separator);

/// " (did you mean X?)" with the candidate nearest to `name`, or nothing if none is near.
std::string suggestion(std::string_view name, std::span<const std::string> candidates);

}  // namespace graft::host
