// Going through a JSON text beside the parser.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace graft::host {

/// Where the string or comment that begins at `at` ends. Anything else ends after one byte.
inline std::size_t endOfToken(std::string_view text, std::size_t at) {
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at) {
            if (text[at] == '\\') [[unlikely]] {
                ++at;
            }
        }
        return std::min(at + 1, text.size());
    }
    if (text[at] != '/') {
        return at + 1;
    }
    if (text.substr(at).starts_with("//")) {
        return std::min(text.find_first_of("\r\n", at), text.size());
    }
    return text.substr(at).starts_with("/*")
               ? std::min(text.find("*/", at + 2), text.size() - 2) + 2
               : at + 1;
}

/// Gives the parser the bytes of a text, and knows the line that it has come to. It leaves gaps.
/// One is a comma after the last member or element, for which the parser has no option. The other
/// is the content of a plain string, which is ASCII without escapes. That is most of a usual text,
/// and the parser would copy it twice, a byte at a time.
class JsonCursor {
public:
    /// The parser's messages quote what it has read, so they are right only with `given`.
    enum class PlainStrings { skipped, given };

    JsonCursor(std::string_view text, PlainStrings strings);
    JsonCursor(const JsonCursor&) = delete;
    JsonCursor& operator=(const JsonCursor&) = delete;
    ~JsonCursor() = default;

    class Iterator {
    public:
        // NOLINTBEGIN(readability-identifier-naming): the standard's names
        using iterator_category = std::input_iterator_tag;
        using value_type = char;
        using difference_type = std::ptrdiff_t;
        using pointer = const char*;
        using reference = char;
        // NOLINTEND(readability-identifier-naming)

        Iterator(JsonCursor& cursor, const char* next) : cursor_(&cursor), next_(next) {}

        char operator*() const { return *next_; }
        bool operator==(const Iterator& other) const { return next_ == other.next_; }
        Iterator& operator++() {
            cursor_->reached_ = ++next_;
            if (next_ == cursor_->gap_.bytes.data()) {
                next_ = cursor_->passGap();
            }
            return *this;
        }

    private:
        JsonCursor* cursor_;
        const char* next_;
    };

    Iterator begin() { return {*this, text_.data()}; }
    Iterator end() { return {*this, text_.data() + text_.size()}; }

    /// The content of the string or key that the parser has just reported as `parsed`.
    std::string_view contentOf(std::string_view parsed) const {
        return parsed.empty() ? skipped_ : parsed;
    }

    /// The line of the last byte that the parser has taken, other than white space.
    std::uint32_t line() {
        if (reached_ > endOfLine_) [[unlikely]] {
            countLines();
        }
        return line_;
    }

private:
    struct Gap {
        /// Null if the text has no more gaps.
        std::string_view bytes{};
        bool isString = false;
        /// Where the search for the next one begins.
        std::size_t resume = 0;
    };

    /// `at` is zero, the end of a value, or a closing bracket.
    Gap findGap(std::size_t at) const;
    /// Gives the byte after the gap.
    const char* passGap();
    void countLines();
    const char* endOfLineFrom(std::size_t at);

    std::string_view text_;
    PlainStrings strings_;
    /// The first that the parser has not passed.
    Gap gap_;
    /// The content of the latest string that was skipped.
    std::string_view skipped_;
    const char* reached_;
    std::uint32_t line_ = 1;
    /// Kept so that a text with only carriage returns is not searched to its end for each line.
    std::size_t nextLineFeed_;
    /// The last byte of the break that ends `line_`, or the end of the text.
    const char* endOfLine_;
};

}  // namespace graft::host
