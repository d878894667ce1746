#include "pattern_cost.hpp"

#include <bitset>
#include <cctype>
#include <vector>

namespace graft::lua {
namespace {

using Letters = std::bitset<256>;

struct PatternItem {
    Letters letters;
    /// One of "*+-?", or zero.
    char repeat = 0;
    /// A balance or a back reference, which may read all of the text.
    bool scans = false;
};

/// Those of `%name`.
Letters lettersOfClass(unsigned char name) {
    constexpr std::string_view names = "acdglpsuwx";
    constexpr int (*tests[])(int) = {std::isalpha, std::iscntrl, std::isdigit, std::isgraph,
                                     std::islower, std::ispunct, std::isspace, std::isupper,
                                     std::isalnum, std::isxdigit};
    const std::size_t index = names.find(static_cast<char>(std::tolower(name)));
    Letters letters;
    if (index == std::string_view::npos) {
        return std::isalnum(name) != 0 ? letters.set() : letters.set(name);
    }
    for (std::size_t letter = 0; letter < letters.size(); ++letter) {
        letters[letter] = tests[index](static_cast<int>(letter)) != 0;
    }
    return std::isupper(name) != 0 ? ~letters : letters;
}

class PatternReader {
public:
    explicit PatternReader(std::string_view pattern) : rest_(pattern) {}

    std::vector<PatternItem> items() {
        std::vector<PatternItem> found;
        while (!rest_.empty()) {
            const unsigned char first = take();
            if (first == '%' && skip('f') && skip('[')) {
                set();
            } else if (first != '(' && first != ')' && (first != '$' || !rest_.empty())) {
                found.push_back(item(first));
            }
        }
        return found;
    }

private:
    unsigned char take() {
        const char letter = rest_.empty() ? '\0' : rest_.front();
        rest_.remove_prefix(rest_.empty() ? 0 : 1);
        return static_cast<unsigned char>(letter);
    }

    bool skip(char letter) { return rest_.starts_with(letter) && take() != 0; }

    PatternItem item(unsigned char first) {
        PatternItem made;
        const unsigned char name = first == '%' ? take() : 0;
        if (name == 'b' || std::isdigit(name) != 0) {
            rest_.remove_prefix(name == 'b' ? std::min<std::size_t>(2, rest_.size()) : 0);
            return {made.letters.set(), 0, true};
        }
        if (first == '%' || first == '[') {
            made.letters = first == '%' ? lettersOfClass(name) : set();
        } else {
            first == '.' ? made.letters.set() : made.letters.set(first);
        }
        if (rest_.find_first_of("*+-?") == 0) {
            made.repeat = static_cast<char>(take());
        }
        return made;
    }

    /// After its opening bracket.
    Letters set() {
        const bool negated = skip('^');
        Letters letters;
        do {
            const unsigned char first = take();
            if (first == '%') {
                letters |= lettersOfClass(take());
                continue;
            }
            const bool isRange = !rest_.starts_with("-]") && skip('-');
            for (std::size_t letter = first, last = isRange ? take() : first; letter <= last;
                 ++letter) {
                letters.set(letter);
            }
        } while (!rest_.empty() && !skip(']'));
        return negated ? ~letters : letters;
    }

    std::string_view rest_;
};

}  // namespace

// A repeated item multiplies the ways to share out the text only if what follows can begin with one
// of its own letters. Otherwise all of its lengths but one fail at once.
double worstStepsOf(std::string_view pattern, std::size_t textSize) {
    const auto size = static_cast<double>(textSize);
    const bool anchored = pattern.starts_with('^');
    const std::vector<PatternItem> items = PatternReader(pattern.substr(anchored ? 1 : 0)).items();
    double ways = anchored ? 1 : size + 1;
    double stepsOfEach = 1;
    double repeats = 1;
    Letters follow;
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
        const bool isLong = item->scans || (item->repeat != 0 && item->repeat != '?');
        if (item->repeat != 0 && (item->letters & follow).any()) {
            repeats += isLong ? 1 : 0;
            ways *= isLong ? (size + repeats) / repeats : 2;
        }
        stepsOfEach += isLong ? size + 1 : 1;
        follow = item->repeat != 0 && item->repeat != '+' ? follow | item->letters : item->letters;
    }
    return ways * stepsOfEach;
}

}  // namespace graft::lua
