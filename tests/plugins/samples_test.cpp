// Runs each sample in the sandbox, and compares its log with the comment at the top of its source.
#include "support/checks.hpp"
#include "support/process.hpp"

#include <algorithm>
#include <sstream>

namespace graft::test {
namespace {

const fs::path sources = GRAFT_SOURCE_DIR "/plugins/samples";

std::vector<std::string> sampleNames() {
    std::vector<std::string> names;
    for (const fs::directory_entry& file : fs::directory_iterator(sources)) {
        if (file.path().extension() == ".cpp") {
            names.push_back(utf8Of(file.path().stem()));
        }
    }
    std::sort(names.begin(), names.end());
    return names;
}

/// What follows `marker` in each line that has it.
std::vector<std::string> after(const std::string& marker, const std::string& text) {
    std::vector<std::string> found;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (const std::size_t place = line.find(marker); place != std::string::npos) {
            found.push_back(line.substr(place + marker.size()));
        }
    }
    return found;
}

using Sample = testing::TestWithParam<std::string>;

TEST_P(Sample, LogsWhatItsCommentSays) {
    const std::string source = readText(sources / (GetParam() + ".cpp"));
    const std::string frames = std::to_string(std::stoi(after("// With --frames ", source).at(0)));
    const std::vector<std::string> expected = after("//   ", source);
    ASSERT_FALSE(expected.empty());

    Process game(sandbox({"run", GRAFT_BINARY_DIR "/samples/" + GetParam(), "--frames", frames}));
    EXPECT_EQ(game.finish(), 0) << game.errors();
    EXPECT_EQ(after("[" + GetParam() + "] ", game.errors()), expected);
    EXPECT_TRUE(
        contains(readText(GRAFT_SOURCE_DIR "/docs/plugins.md"), "samples/" + GetParam() + ".cpp"));
}

TEST_P(Sample, PlaysTheSameWithAReloadAndARestoreBeforeEveryFrame) {
    const std::string frames = isShortRun ? "15" : "70";
    const std::string log = outcomeOf(
        {"verify", GRAFT_BINARY_DIR "/samples/" + GetParam(), "--frames", frames, "--restore"});
    EXPECT_TRUE(contains(log, "exit 0"));
    EXPECT_TRUE(contains(log, "reloading changes nothing in " + frames + " frames"));
}

INSTANTIATE_TEST_SUITE_P(Samples, Sample, testing::ValuesIn(sampleNames()),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace graft::test
