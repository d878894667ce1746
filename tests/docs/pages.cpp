#include "pages.hpp"

#include <algorithm>
#include <regex>

namespace graft::test {

std::vector<fs::path> pages() {
    std::vector<fs::path> all{inSource("README.md")};
    for (const fs::path& file : fs::recursive_directory_iterator(inSource("docs"))) {
        if (file.extension() == ".md") {
            all.push_back(file);
        }
    }
    std::ranges::sort(all);
    return all;
}

std::vector<Block> blocksIn(std::string_view language) {
    const std::string fence = "\n```" + std::string(language) + "\n";
    std::vector<Block> blocks;
    for (const fs::path& page : pages()) {
        const std::string text = readText(page);
        for (std::size_t at = 0; (at = text.find(fence, at)) != std::string::npos;) {
            at += fence.size();
            blocks.push_back(
                {fs::relative(page, inSource("")), text.substr(at, text.find("```", at) - at)});
        }
    }
    if (blocks.empty()) {
        throw std::runtime_error("no page has a block of " + std::string(language));
    }
    return blocks;
}

std::vector<std::string> matchesOf(const char* pattern, const std::string& text) {
    const std::regex expression(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

}  // namespace graft::test
