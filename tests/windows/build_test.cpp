// Building on save, with commands of `cmd` in place of a compiler.
#include "support/pilot.hpp"

#include <graft/host/system_path.hpp>

#include <windows.h>

#include <fstream>

namespace graft::test {
namespace {

class BuildWithCmd : public testing::Test {
protected:
    BuildWithCmd() {
        install("tracer_v1", project / "out");
        writeText(project / "src/game.cpp", "");
    }

    Pilot start(const std::string& command) const {
        writeText(project / "graft.json", R"({"plugins": "out", "sources": "src", "build": )" +
                                              host::toJson(command) + "}");
        return Pilot({"--config", project / "graft.json"});
    }

    static testing::AssertionResult comesToLog(Pilot& game, const std::string& part) {
        eventually([&] { return game.value("step"), contains(game.log(), part); });
        return contains(game.log(), part);
    }

    Scratch project;
};

TEST_F(BuildWithCmd, ReloadsWhatItHasBuiltForASaveInANewFolder) {
    fs::copy_file(fixture("tracer_v2"), project / "the next");
    Pilot game = start(R"(copy /y /b "the next" out\tracer.dll)");
    game.value("spawn t.Single x");
    writeText(project / "src/deep/er/игра.hpp", "new");
    EXPECT_TRUE(comesToLog(game, "noticing the save and reloading took"));
    EXPECT_TRUE(contains(game.log(), "[build] building for игра.hpp"));
    EXPECT_TRUE(contains(game.json("plugins"), R"("generation":2)"));
    EXPECT_EQ(game.number("count"), 1);
}

TEST_F(BuildWithCmd, FollowsAFolderThatIsMovedAwayAndPassesOverOtherFiles) {
    writeText(project / "src/part/a.cpp", "");
    Pilot game = start("echo");
    game.value("step");
    writeText(project / "src/a.lua", "1");
    moveOver(project / "src/part", project / "part");
    EXPECT_TRUE(comesToLog(game, "building for part"));
    EXPECT_TRUE(game.comesToSay("builds", R"("state":"succeeded","builds":1)"));
}

TEST_F(BuildWithCmd, NoticesEachSaveOfASourceWithAPathOfOver260Characters) {
    const fs::path folder = project / "src" / std::string(240, 'a');
    const fs::path source = host::systemPathOf(folder / "deep.cpp");
    ASSERT_TRUE(::CreateDirectoryW(host::systemPathOf(folder).c_str(), nullptr));
    Pilot game = start("echo");
    game.value("step");
    for (const char* text : {"one", "another"}) {
        const double before = numberOf(partOf(game.value("builds"), {"builds"}));
        std::ofstream(source) << text;
        EXPECT_TRUE(eventually(
            [&] { return numberOf(partOf(game.value("builds"), {"builds"})) > before; }));
    }
    EXPECT_TRUE(contains(game.log(), "building for deep.cpp"));
    ::DeleteFileW(source.c_str());
    ::RemoveDirectoryW(host::systemPathOf(folder).c_str());
    EXPECT_TRUE(contains(readText(sandboxFile()), ">true</longPathAware>"));
}

TEST_F(BuildWithCmd, NeverRunsElsewhereForAFolderThatHasNoDriveLetter) {
    writeText(project / "graft.json", R"({"plugins": "out", "prepare": "echo here >made"})");
    // Such a path begins as that of a share does, and `cmd` refuses it just the same.
    const std::string outcome =
        outcomeOf({"run", "--config", R"(\\.\)" + utf8Of(project / "graft.json"), "--frames", "1"});
    EXPECT_TRUE(fs::exists(project / "made") || contains(outcome, "cmd needs a drive letter"))
        << outcome;
}

TEST_F(BuildWithCmd, GivesThePlacesOfErrors) {
    writeText(
        project / "printed",
        "C:\\a (1)\\b.cpp(7,12): error C2065: 'x': undeclared\r\nC:\\c.cpp:3:1: error: oh\r\n");
    Pilot game = start("type printed & exit 3");
    game.value("build");
    EXPECT_TRUE(comesToLog(game, "[build] failed (exit status 3)"));
    EXPECT_TRUE(contains(
        game.json("builds"),
        R"("errors":[{"file":"C:\\a (1)\\b.cpp","line":7,"message":"C2065: 'x': undeclared"},)"
        R"({"file":"C:\\c.cpp","line":3,"message":"oh"}])"));
}

TEST_F(BuildWithCmd, EndsARunningBuildWithTheSandbox) {
    writeText(project / "build.bat", "echo >ready\r\n:again\r\ngoto again\r\n");
    Pilot game = start("build.bat");
    game.value("build");
    EXPECT_TRUE(eventually([&] { return fs::exists(project / "ready"); }));
    EXPECT_EQ(game.process().finish(), 0);
}

}  // namespace
}  // namespace graft::test
