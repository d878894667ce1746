#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace graft::host {

/// Where the string or comment that begins at `at` ends. Anything else ends after one byte.
inline std::size_t endOfToken(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
        return std::min(text.find_first_of("\r\n", at), text.size());
    }
    if (rest.starts_with("/*")) {
        return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    }
    if (!rest.starts_with('"')) {
        return at + 1;
    }
    for (++at; at < text.size() && text[at] != '"';) {
        at += text[at] == '\\' ? 2U : 1U;
    }
    return std::min(at + 1, text.size());
}

/// The parser has no option for a comma after the last member or element, so it gets a space there.
inline void blankTrailingCommas(std::string& text) {
    std::size_t comma = std::string::npos;
    char previous = '[';
    for (std::size_t at = 0; at < text.size(); at = endOfToken(text, at)) {
        const char letter = text[at];
        if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n' || letter == '/') {
            continue;
        }
        if ((letter == ']' || letter == '}') && comma != std::string::npos) {
            text[comma] = ' ';
        }
        const bool followsValue = std::string_view("[{,:").find(previous) == std::string_view::npos;
        comma = letter == ',' && followsValue ? at : std::string::npos;
        previous = letter;
    }
}

/// Gives the parser its bytes, and keeps the line of the last byte that was not white space.
class LineCursor {
public:
    // NOLINTBEGIN(readability-identifier-naming): the standard's names
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    /// The text must end in a zero byte, as a std::string does.
    LineCursor(const char* next, std::uint32_t& lastLine) : next_(next), lastLine_(&lastLine) {}

    const char& operator*() const { return *next_; }
    bool operator==(const LineCursor& other) const { return next_ == other.next_; }

    LineCursor& operator++() {
        const char letter = *next_++;
        if (letter == '\n' || (letter == '\r' && *next_ != '\n')) {
            ++line_;
        } else if (letter != ' ' && letter != '\t' && letter != '\r') {
            *lastLine_ = line_;
        }
        return *this;
    }

private:
    const char* next_;
    std::uint32_t line_ = 1;
    std::uint32_t* lastLine_;
};

}  // namespace graft::host
