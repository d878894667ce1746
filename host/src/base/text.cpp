#include "base/text.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace graft::host {
namespace {

std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t i = 1; i < row.size(); ++i) {
            const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
            diagonal = row[i];
            row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string hexadecimal(std::uint64_t number) {
    std::array<char, 16> digits{};
    const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number, 16).ptr;
    return concat("0x", std::string_view(digits.data(), end));
}

std::string inLowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), lowerCaseOf);
    return lower;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        text += &part == parts.data() ? std::string_view() : separator;
        text += part;
    }
    return text;
}

std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
    const std::string* nearest = nullptr;
    std::size_t least = std::max<std::size_t>(2, name.size() / 3) + 1;
    for (const std::string& candidate : candidates) {
        if (name.size() >= candidate.size() + least) {
            continue;  // It cannot be nearer, and a name from a script may have megabytes.
        }
        // A name without its prefix, "Health" for "game.Health", is as near as one can be.
        const bool unqualified = candidate.ends_with(concat(".", name));
        const std::size_t distance = unqualified ? 0 : editDistance(name, candidate);
        if (distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    return nearest != nullptr ? concat(" (did you mean ", *nearest, "?)") : std::string();
}

}  // namespace graft::host
