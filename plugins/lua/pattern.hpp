// Lua's patterns, taken apart.
#pragma once

#include "interpreter.hpp"

#include <bitset>
#include <vector>

namespace graft::lua {

using CharSet = std::bitset<256>;

/// The source is parsed only as far as a match gets. So a mistake that no match reaches is no
/// error, as in Lua's own library.
class Pattern {
public:
    static constexpr std::size_t mostCaptures = 32;

    enum class Kind : std::uint8_t {
        letter,
        anyLetter,
        set,
        beginCapture,
        endCapture,
        repeatCapture,
        balance,
        frontier,
        endOfText
    };

    struct Item {
        Kind kind = Kind::letter;
        /// One of "*+-?", or zero.
        char repeat = 0;
        /// The letter, or the two of a balance.
        char first = 0;
        char second = 0;
        /// Of its set or its capture.
        std::uint32_t index = 0;
    };

    enum class CaptureKind : std::uint8_t { unfinished, text, position };

    /// `source` has no anchor at its start, and must outlast the Pattern.
    Pattern(lua_State* state, std::string_view source)
        : state_(state),
          rest_(source),
          items_(Interpreter::of(state).scratch()),
          sets_(Interpreter::of(state).scratch()) {}

    /// Whether the item exists. Items must be requested in order.
    bool reaches(std::size_t item) { return item < items_.size() || readItem(); }
    Item operator[](std::size_t item) const { return items_[item]; }

    /// For a letter, a set or a frontier.
    bool accepts(const Item& item, char letter) const {
        return item.kind == Kind::letter
                   ? item.first == letter
                   : item.kind == Kind::anyLetter ||
                         sets_[item.index][static_cast<unsigned char>(letter)];
    }

    /// The captures among the items parsed so far.
    const std::vector<CaptureKind>& captures() const { return captures_; }

private:
    bool readItem();
    bool skip(std::string_view text);
    char take(const char* missing);
    Item beginCapture();
    Item endCapture();
    Item repeatCapture(char digit);
    Item readEscape();
    Item withRepeat(Item item);
    Item itemOf(Kind kind, const CharSet& letters);
    /// After its opening bracket.
    CharSet readSet();
    [[noreturn]] void fail(const std::string& mistake) const;

    lua_State* state_;
    std::string_view rest_;
    std::pmr::vector<Item> items_;
    std::pmr::vector<CharSet> sets_;
    std::vector<CaptureKind> captures_;
};

}  // namespace graft::lua
