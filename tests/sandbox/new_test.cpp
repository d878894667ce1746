#include "support/checks.hpp"
#include "support/process.hpp"

#include <set>

namespace graft::test {
namespace {

std::set<std::string> namesIn(const fs::path& folder) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        names.insert(utf8Of(entry.path().filename()));
    }
    return names;
}

TEST(NewProject, FillsANewOrAnEmptyFolderAndPrintsOneCommand) {
    const Scratch scratch;
    fs::create_directory(scratch / "empty");
    for (const fs::path& folder : {scratch / "empty", scratch / "not/there"}) {
        const std::string command = mustRun(sandbox({"new", folder}));
        EXPECT_EQ(namesIn(folder),
                  (std::set<std::string>{".gitignore", "CMakeLists.txt", "game.cpp",
                                         "game_test.cpp", "graft.json", "scene.json"}));
        EXPECT_EQ(readText(folder / "game.cpp"), readText(inSource("sdk/template/game.cpp")));
        EXPECT_TRUE(contains(command, " run --config "));
        EXPECT_TRUE(contains(command, utf8Of(folder / "graft.json")));
        EXPECT_EQ(command.find('\n'), command.size() - 1);
    }
}

TEST(NewProject, RefusesAFolderThatIsNotEmptyAndLeavesItAlone) {
    const Scratch scratch;
    writeText(scratch / ".hidden", "mine");
    const std::string refusal = outcomeOf({"new", scratch.path()});
    EXPECT_TRUE(refusal.starts_with("exit 1\n"));
    EXPECT_TRUE(contains(refusal, utf8Of(scratch.path()) + ": it is not empty"));
    EXPECT_TRUE(contains(outcomeOf({"new", scratch / ".hidden"}), "it is a file"));
    EXPECT_TRUE(contains(outcomeOf({"new", scratch / ".hidden/below"}), "exit 1\n"));
    EXPECT_TRUE(contains(outcomeOf({"new"}), "exit 2\nDIR is required"));
    EXPECT_EQ(namesIn(scratch.path()), std::set<std::string>{".hidden"});
    EXPECT_EQ(readText(scratch / ".hidden"), "mine");
}

TEST(NewProject, BuildsAndPlaysWithTheOtherCompilerToo) {
    if (!GRAFT_HAS_OTHER_CXX) {
        GTEST_SKIP() << "there is only one compiler";
    }
    const Scratch project;
    mustRun(sandbox({"new", project.path()}));
    Process game(sandbox({"run", "--config", project / "graft.json", "--frames", "1"}),
                 {"CXX=" GRAFT_OTHER_CXX});
    EXPECT_EQ(game.finish(), 0) << game.errors();
    EXPECT_TRUE(contains(game.errors(), "hero: ready"));
}

TEST(Prepare, RunsBeforeThePluginsAreLookedForAndEndsTheRunIfItFails) {
    const Scratch project;
    const auto withCommand = [&](const std::string& command, const char* option) {
        writeText(project / "graft.json", R"({"plugins": "out", "prepare": ")" + command + "\"}");
        return outcomeOf({"run", "--config", project / "graft.json", "--frames", "1", option});
    };
    EXPECT_TRUE(contains(withCommand("mkdir out", "--no-watch"), "out: No such file"));
    EXPECT_TRUE(contains(withCommand("mkdir out", "--headless"), "exit 0\nframe 1 "));
    const std::string failed = withCommand("echo the cause&& exit 4", "--headless");
    EXPECT_TRUE(failed.starts_with("exit 1\n"));
    EXPECT_TRUE(contains(failed, "[build] the cause"));
    EXPECT_TRUE(contains(failed, "[build] preparing failed (exit status 4)"));
    EXPECT_FALSE(contains(failed, "frame 1 "));
}

}  // namespace
}  // namespace graft::test
