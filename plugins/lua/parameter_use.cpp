#include "parameter_use.hpp"

#include <algorithm>

namespace graft::lua {
namespace {

constexpr std::string_view nameLetters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

bool isOneOf(std::string_view letters, std::string_view text, std::size_t place) {
    return place < text.size() && letters.find(text[place]) != std::string_view::npos;
}

/// Removes and returns a line. As in Lua, "\r\n" and "\n\r" each end one line.
std::string_view takeLine(std::string_view& source) {
    const std::size_t end = std::min(source.find_first_of("\r\n"), source.size());
    const std::string_view line = source.substr(0, end);
    const bool isPair = isOneOf("\r\n", source, end + 1) && source[end + 1] != source[end];
    source.remove_prefix(std::min(end + (isPair ? 2 : 1), source.size()));
    return line;
}

/// For the texts on both sides of a name. An operator or a bracket beside `name.field`, or a word
/// after it, shows that the field is no target of an assignment. A `>` before it shows nothing,
/// since a statement can end in `<const>`.
bool isFieldRead(std::string_view before, std::string_view after) {
    if (!after.starts_with('.') || !isOneOf(nameLetters, after, 1)) {
        return false;
    }
    const std::size_t next =
        after.find_first_not_of(" \t", after.find_first_not_of(nameLetters, 1));
    return isOneOf("([{=+-*/%^<", before, before.find_last_not_of(" \t")) ||
           isOneOf(")]}+*/%^<>~", after, next) || isOneOf(nameLetters, after, next) ||
           (isOneOf("=", after, next) && isOneOf("=", after, next + 1));
}

int countOtherUses(std::string_view line, std::string_view name) {
    int count = 0;
    for (std::size_t place = line.find_first_of(nameLetters); place != std::string_view::npos;) {
        const std::size_t end = std::min(line.find_first_not_of(nameLetters, place), line.size());
        if (line.substr(place, end - place) == name &&
            !isFieldRead(line.substr(0, place), line.substr(end))) {
            ++count;
        }
        place = line.find_first_of(nameLetters, end);
    }
    return count;
}

}  // namespace

bool onlyReadsFields(std::string_view source, int first, int last, std::string_view parameter) {
    int uses = 0;
    for (int number = 1; number <= last && !source.empty(); ++number) {
        const std::string_view line = takeLine(source);
        uses += number >= first ? countOtherUses(line, parameter) : 0;
    }
    // The one other use is the declaration. Each global is a use of `_ENV`.
    return uses == 1 && parameter != "_ENV";
}

}  // namespace graft::lua
