#include "pattern.hpp"

#include <algorithm>
#include <array>

namespace graft::lua {
namespace {

CharSet lettersBetween(char first, char last) {
    return (~CharSet() << static_cast<unsigned char>(first)) &
           (~CharSet() >> (255U - static_cast<unsigned char>(last)));
}

/// By the letter after a percent sign. The classes are those of ASCII, whatever the locale is.
std::array<CharSet, 256> makeClasses() {
    using Class = std::pair<char, std::string_view>;
    using namespace std::string_view_literals;
    // Each pair of letters is a range.
    constexpr auto ranges = std::to_array<Class>({{'a', "azAZ"},
                                                  {'c', "\0\37\177\177"sv},
                                                  {'d', "09"},
                                                  {'g', "!~"},
                                                  {'l', "az"},
                                                  {'p', "!/:@[`{~"},
                                                  {'s', "\t\r  "},
                                                  {'u', "AZ"},
                                                  {'w', "09azAZ"},
                                                  {'x', "09afAF"},
                                                  {'z', "\0\0"sv}});
    std::array<CharSet, 256> classes;
    for (std::size_t letter = 0; letter < classes.size(); ++letter) {
        classes[letter].set(letter);
    }
    for (const auto& [name, bounds] : ranges) {
        CharSet letters;
        for (std::size_t at = 0; at < bounds.size(); at += 2) {
            letters |= lettersBetween(bounds[at], bounds[at + 1]);
        }
        const auto lower = static_cast<unsigned char>(name);
        classes[lower] = letters;
        classes[std::size_t{lower} - 'a' + 'A'] = ~letters;
    }
    return classes;
}

const CharSet& lettersOfClass(char name) {
    static const std::array<CharSet, 256> classes = makeClasses();
    return classes[static_cast<unsigned char>(name)];
}

}  // namespace

bool Pattern::readItem() {
    if (rest_.empty()) {
        return false;
    }
    const std::size_t before = rest_.size();
    const char letter = take("");
    Item item;
    switch (letter) {
        case '(':
            item = beginCapture();
            break;
        case ')':
            item = endCapture();
            break;
        case '%':
            item = readEscape();
            break;
        case '[':
            item = withRepeat(itemOf(Kind::set, readSet()));
            break;
        default:
            item = letter == '$' && rest_.empty()
                       ? Item{Kind::endOfText}
                       : withRepeat({letter == '.' ? Kind::anyLetter : Kind::letter, 0, letter});
    }
    Interpreter::of(state_).charge(static_cast<double>(before - rest_.size()));
    items_.push_back(item);
    return true;
}

bool Pattern::skip(std::string_view text) {
    const bool isThere = rest_.starts_with(text);
    rest_.remove_prefix(isThere ? text.size() : 0);
    return isThere;
}

char Pattern::take(const char* missing) {
    if (rest_.empty()) {
        fail(std::string("it ends without ") + missing);
    }
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
}

Pattern::Item Pattern::beginCapture() {
    if (captures_.size() == mostCaptures) {
        fail("it has more than " + std::to_string(mostCaptures) + " captures");
    }
    captures_.push_back(skip(")") ? CaptureKind::position : CaptureKind::unfinished);
    return {.kind = Kind::beginCapture, .index = static_cast<std::uint32_t>(captures_.size() - 1)};
}

Pattern::Item Pattern::endCapture() {
    const auto open = std::find(captures_.rbegin(), captures_.rend(), CaptureKind::unfinished);
    if (open == captures_.rend()) {
        fail("a ')' has no '('");
    }
    *open = CaptureKind::text;
    return {.kind = Kind::endCapture,
            .index = static_cast<std::uint32_t>(captures_.rend() - open - 1)};
}

Pattern::Item Pattern::repeatCapture(char digit) {
    const auto index = static_cast<std::uint32_t>(digit - '1');
    if (index >= captures_.size() || captures_[index] == CaptureKind::unfinished) {
        fail(std::string("%") + digit + " names no capture that has ended");
    }
    return {.kind = Kind::repeatCapture, .index = index};
}

Pattern::Item Pattern::readEscape() {
    const char name = take("a letter after '%'");
    if (name == 'b') {
        constexpr const char* missing = "the two letters after '%b'";
        return {.kind = Kind::balance, .first = take(missing), .second = take(missing)};
    }
    if (name == 'f') {
        if (!skip("[")) {
            fail("'%f' needs a set in brackets");
        }
        return itemOf(Kind::frontier, readSet());
    }
    return name >= '0' && name <= '9' ? repeatCapture(name)
                                      : withRepeat(itemOf(Kind::set, lettersOfClass(name)));
}

Pattern::Item Pattern::withRepeat(Item item) {
    if (rest_.substr(0, 1).find_first_of("*+-?") == 0) {
        item.repeat = take("");
    }
    return item;
}

Pattern::Item Pattern::itemOf(Kind kind, const CharSet& letters) {
    sets_.push_back(letters);
    return {.kind = kind, .index = static_cast<std::uint32_t>(sets_.size() - 1)};
}

CharSet Pattern::readSet() {
    constexpr const char* missing = "the ']' of a set";
    const bool isNegated = skip("^");
    const std::string_view content = rest_;
    // A bracket that comes first is a member.
    do {
        if (take(missing) == '%') {
            take(missing);
        }
    } while (!skip("]"));
    const std::size_t size = content.size() - rest_.size() - 1;

    CharSet letters;
    for (std::size_t at = 0; at < size; ++at) {
        if (content[at] == '%') {
            letters |= lettersOfClass(content[++at]);
        } else if (at + 2 < size && content[at + 1] == '-') {
            letters |= lettersBetween(content[at], content[at + 2]);
            at += 2;
        } else {
            letters.set(static_cast<unsigned char>(content[at]));
        }
    }
    return isNegated ? ~letters : letters;
}

void Pattern::fail(const std::string& mistake) const {
    luaL_where(state_, 1);
    raise(state_, std::string(textAt(state_, -1)) + "malformed pattern: " + mistake);
}

}  // namespace graft::lua
