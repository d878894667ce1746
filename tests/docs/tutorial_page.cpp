#include "tutorial_page.hpp"

#include "support/scratch.hpp"

#include <map>
#include <regex>
#include <sstream>
#include <stdexcept>

namespace graft::test {
namespace {

std::size_t onlyPlaceOf(const std::string& part, const std::string& text) {
    const std::size_t at = text.find(part);
    if (at == std::string::npos || at != text.rfind(part)) {
        throw std::runtime_error("this must be in the file exactly once:\n" + part);
    }
    return at;
}

/// A line of "@@" separates the hunks.
std::string patched(std::string text, const std::string& diff) {
    std::istringstream lines(diff + "@@\n");
    std::string before;
    std::string after;
    for (std::string line; std::getline(lines, line);) {
        if (line == "@@") {
            // With the line break before it, a hunk matches only whole lines.
            text.replace(onlyPlaceOf('\n' + before, '\n' + text), before.size(), after);
            before.clear();
            after.clear();
        } else {
            before += line.starts_with('+') ? "" : line.substr(1) + '\n';
            after += line.starts_with('-') ? "" : line.substr(1) + '\n';
        }
    }
    return text;
}

/// Reads up to the closing fence.
std::string restOfBlock(std::istream& page) {
    std::string code;
    for (std::string line; std::getline(page, line) && line != "```";) {
        code += line + '\n';
    }
    return code;
}

}  // namespace

TutorialEdit::TutorialEdit(const std::string& sentence, std::string code) : code_(std::move(code)) {
    const std::map<std::string, Kind> kinds{{"Change", Kind::change},
                                            {"Write", Kind::write},
                                            {"Add above", Kind::above},
                                            {"Add at the end of", Kind::atTheEnd},
                                            {"Add at the top of", Kind::atTheTop},
                                            {"Add at the top of the hero's", Kind::atTheTop}};
    std::smatch found;
    if (!std::regex_search(sentence, found, std::regex("([A-Z][a-z' ]+) `([^`]+)`:$")) ||
        !kinds.contains(found[1])) {
        throw std::runtime_error("this does not say where its block goes: " + sentence);
    }
    kind_ = kinds.at(found[1]);
    if (kind_ == Kind::change || kind_ == Kind::write) {
        file_ = found[2];
    } else {
        file_ = kind_ == Kind::atTheTop ? "scene.json" : "game.cpp";
        place_ = found[2];
    }
}

std::string TutorialEdit::appliedTo(const std::string& text) const {
    const auto inserted = [&](std::size_t at, const std::string& code) {
        return std::string(text).insert(at, code);
    };
    switch (kind_) {
        case Kind::change:
            return patched(text, code_);
        case Kind::write:
            return code_;
        case Kind::above:
            return inserted(onlyPlaceOf(place_, text), code_ + '\n');
        case Kind::atTheEnd:
            return inserted(text.find("\n}", onlyPlaceOf(place_, text)) + 1, code_);
        case Kind::atTheTop:
            break;
    }
    // The turret has children too.
    const std::size_t from = place_ == "children" ? onlyPlaceOf(R"("name": "hero")", text) : 0;
    return inserted(text.find('\n', from + onlyPlaceOf('"' + place_ + '"', text.substr(from))) + 1,
                    code_);
}

std::vector<TutorialStep> tutorialSteps() {
    std::istringstream page(readText(inSource("docs/tutorial.md")));
    std::vector<TutorialStep> steps;
    std::string sentence;
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with('#')) {
            steps.push_back({line.substr(line.find(' ') + 1), {}});
        } else if (line == "```sh") {
            restOfBlock(page);
        } else if (line.starts_with("```")) {
            steps.back().edits.emplace_back(sentence, restOfBlock(page));
        }
        sentence = line.empty() ? sentence : line;
    }
    std::erase_if(steps, [](const TutorialStep& step) {
        return step.edits.empty() && step.title.find_first_of("123456789") != 0;
    });
    return steps;
}

}  // namespace graft::test
