#pragma once

#include "support/scratch.hpp"

#include <string>
#include <vector>

namespace graft::test {

/// The README, and all under docs.
std::vector<fs::path> pages();

struct Block {
    /// Such as "docs/scenes.md".
    std::string page;
    std::string code;
};

/// Those of all pages that are fenced under this name. It throws if there is none.
std::vector<Block> blocksIn(std::string_view language);

/// The first group of each match.
std::vector<std::string> matchesOf(const char* pattern, const std::string& text);

}  // namespace graft::test
