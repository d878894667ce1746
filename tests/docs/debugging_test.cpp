// Follows docs/debugging.md: its plugin, its commands, and their replies.
#include "pages.hpp"
#include "support/pilot.hpp"

#include <sstream>

namespace graft::test {
namespace {

std::vector<std::string> blocksOfDebugging(std::string_view language) {
    std::vector<std::string> found;
    for (const auto& [page, code] : blocksIn(language)) {
        if (page == "docs/debugging.md") {
            found.push_back(code);
        }
    }
    return found;
}

void buildGame(const Scratch& folder) {
    mustRun({GRAFT_CXX_COMPILER, "-std=c++20", "-shared", "-fPIC", "-fvisibility=hidden",
             "-Wl,--version-script=" + utf8Of(inSource("sdk/cmake/plugin_exports.map")), "-I",
             inSource("sdk/include"), folder / "game.cpp", "-o", folder / "game.so"});
}

/// A reply that ends in an ellipsis gives only its beginning.
void follow(Pilot& game, const std::string& transcript) {
    std::istringstream lines(transcript);
    for (std::string command, reply; std::getline(lines, command) && std::getline(lines, reply);) {
        const std::size_t cut = reply.find("…");
        EXPECT_EQ(game.json(command.substr(2)).substr(0, cut), reply.substr(0, cut)) << command;
    }
}

TEST(DebuggingPage, FindsAndMendsItsBugAsItSays) {
    const Scratch folder;
    writeText(folder / "game.cpp", blocksOfDebugging("cpp").at(0));
    buildGame(folder);
    Pilot game({folder.path(), "--headless", "--no-watch", "--history", "600"});
    const std::vector<std::string> transcripts = blocksOfDebugging("console");
    ASSERT_EQ(transcripts.size(), 3U);
    follow(game, transcripts[0]);
    follow(game, transcripts[1]);
    replaceIn(folder / "game.cpp", "hp = blessing", "hp += blessing");
    buildGame(folder);
    follow(game, transcripts[2]);
}

}  // namespace
}  // namespace graft::test
