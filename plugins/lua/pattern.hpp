// Lua's patterns, taken apart.
#pragma once

#include "interpreter.hpp"

#include <bitset>
#include <vector>

namespace graft::lua {

/// It is read only as far as a match gets, so a mistake that no match reaches is no error, as in
/// Lua's own library.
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

    /// `source` has no anchor at its start, and has to outlast this.
    Pattern(lua_State* state, std::string_view source) : state_(state), rest_(source) {}

    /// Whether there is such an item. They have to be asked for in their order.
    bool reaches(std::size_t item) { return item < items_.size() || readItem(); }
    Item operator[](std::size_t item) const { return items_[item]; }

    /// For a letter, a set or a frontier.
    bool accepts(const Item& item, char letter) const {
        return item.kind == Kind::letter
                   ? item.first == letter
                   : item.kind == Kind::anyLetter ||
                         sets_[item.index][static_cast<unsigned char>(letter)];
    }

    /// Those of the items that have been read.
    const std::vector<CaptureKind>& captures() const { return captures_; }

private:
    using Letters = std::bitset<256>;

    bool readItem();
    bool skip(std::string_view text);
    char take(const char* missing);
    Item beginCapture();
    Item endCapture();
    Item repeatCapture(char digit);
    Item readEscape();
    Item withRepeat(Item item);
    Item itemOf(Kind kind, const Letters& letters);
    /// After its opening bracket.
    Letters readSet();
    [[noreturn]] void fail(const std::string& mistake) const;

    lua_State* state_;
    std::string_view rest_;
    std::vector<Item> items_;
    std::vector<Letters> sets_;
    std::vector<CaptureKind> captures_;
};

}  // namespace graft::lua
