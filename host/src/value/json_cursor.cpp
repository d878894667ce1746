#include "value/json_cursor.hpp"

#include <array>
#include <utility>

namespace graft::host {
namespace {

bool isJsonSpace(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

/// By byte: whether it may be in a plain string.
constexpr std::array<bool, 256> plainBytes = [] {
    std::array<bool, 256> plain{};
    for (std::size_t code = ' '; code < 0x80; ++code) {
        plain[code] = code != '"' && code != '\\';
    }
    return plain;
}();

/// Where the closing quote of a plain string is, or zero if the string at `at` is not plain.
std::size_t endOfPlainString(std::string_view text, std::size_t at) {
    const auto end = std::find_if_not(
        text.begin() + static_cast<std::ptrdiff_t>(at) + 1, text.end(),
        [](char letter) { return plainBytes[static_cast<unsigned char>(letter)]; });
    return end != text.end() && *end == '"' ? static_cast<std::size_t>(end - text.begin()) : 0;
}

}  // namespace

JsonCursor::JsonCursor(std::string_view text, PlainStrings strings)
    : text_(text),
      strings_(strings),
      gap_(findGap(0)),
      reached_(text.data()),
      nextLineFeed_(text.find('\n')),
      endOfLine_(endOfLineFrom(0)) {}

[[gnu::flatten]] JsonCursor::Gap JsonCursor::findGap(std::size_t at) const {
    const std::string_view text = text_;
    const char* comma = nullptr;
    for (bool followsValue = at != 0; at < text.size(); ++at) {
        switch (text[at]) {
            case ' ':
            case '\t':
            case '\r':
            case '\n':
                continue;
            case '/':
                if (const std::size_t end = endOfToken(text, at); end > at + 1) {
                    at = end - 1;
                    continue;
                }
                // A gap after a stray slash could join it to a comment's.
                [[fallthrough]];
            case '[':
            case '{':
            case ':':
                followsValue = false;
                break;
            case ',':
                comma = std::exchange(followsValue, false) ? &text[at] : nullptr;
                continue;
            case '"':
                if (const std::size_t end = endOfPlainString(text, at);
                    end != 0 && strings_ == PlainStrings::skipped) {
                    return {{&text[at + 1], end - at - 1}, true, end + 1};
                }
                at = endOfToken(text, at) - 1;
                followsValue = true;
                break;
            case ']':
            case '}':
                if (comma != nullptr) {
                    return {{comma, 1}, false, at};
                }
                [[fallthrough]];
            default:
                followsValue = true;
        }
        comma = nullptr;
    }
    return {};
}

[[gnu::noinline]] const char* JsonCursor::passGap() {
    const char* const after = gap_.bytes.data() + gap_.bytes.size();
    if (gap_.isString) {
        skipped_ = gap_.bytes;
    }
    gap_ = findGap(gap_.resume);
    return after;
}

void JsonCursor::countLines() {
    const char* last = reached_ - 1;
    while (last > endOfLine_ && isJsonSpace(*last)) {
        --last;
    }
    for (; last > endOfLine_; ++line_) {
        endOfLine_ = endOfLineFrom(static_cast<std::size_t>(endOfLine_ - text_.data()) + 1);
    }
}

const char* JsonCursor::endOfLineFrom(std::size_t at) {
    if (nextLineFeed_ < at) {
        nextLineFeed_ = text_.find('\n', at);
    }
    const std::size_t end = std::min(nextLineFeed_, text_.size());
    const std::size_t carriageReturn = text_.substr(0, end).find('\r', at);
    const bool endsEarlier = carriageReturn < end && carriageReturn + 1 != nextLineFeed_;
    return text_.data() + (endsEarlier ? carriageReturn : end);
}

}  // namespace graft::host
