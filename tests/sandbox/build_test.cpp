// Building on save, with shell commands in place of a compiler.
#include "support/pilot.hpp"

#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <optional>
#include <sstream>

namespace graft::test {
namespace {

class BuildOnSave : public testing::Test {
protected:
    BuildOnSave() {
        install("tracer_v1", project / "out");
        writeText(project / "src/game.cpp", "");
        writeText(project / "runs", "");
    }

    /// The build runs in the project's folder, and notes that it has.
    void start(const std::string& script, const Words& environment = {}) {
        writeText(project / "build.sh", "echo run >>runs\n" + script);
        writeText(project / "graft.json",
                  R"({"plugins": "out", "sources": ["."], "build": "sh build.sh"})");
        game.emplace(Words{"--config", project / "graft.json"}, environment);
        game->value("step");
    }

    std::string runs() const { return readText(project / "runs"); }

    Scratch project;
    std::optional<Pilot> game;
};

TEST_F(BuildOnSave, ReloadsWhatItHasBuiltAndSaysHowLongEachPartTook) {
    fs::copy_file(fixture("tracer_v2"), project / "next");
    start("cp next out/tracer" GRAFT_SUFFIX);
    game->value("spawn t.Single x");
    writeText(project / "src/deep/er/game.hpp", "new");
    EXPECT_TRUE(eventually([&] {
        return game->value("step"), contains(game->log(), "noticing the save and reloading took");
    }));
    EXPECT_TRUE(contains(game->json("plugins"), R"("generation":2)"));
    EXPECT_GT(numberOf(partOf(game->value("builds"), {"graftSeconds"})), 0);
    EXPECT_EQ(game->number("count"), 1);
    EXPECT_TRUE(contains(game->log(), "[build] building for game.hpp"));
}

TEST_F(BuildOnSave, NeverOverlapsOrHoldsUpAFrameAndMissesNoSave) {
    start("mkdir lock || echo overlap >>runs\nwhile [ ! -e go ]; do sleep 0.01; done\nrmdir lock");
    writeText(project / "src/game.cpp", "1");
    EXPECT_TRUE(eventually([&] { return fs::exists(project / "lock"); }));
    for (const char* text : {"2", "3", "4"}) {
        writeText(project / "src/game.cpp", text);
        game->value("step 100");
    }
    EXPECT_TRUE(contains(game->json("builds"), R"("state":"building","builds":0)"));
    writeText(project / "go", "");
    EXPECT_TRUE(game->comesToSay("builds", R"("state":"succeeded","builds":2)"));
    EXPECT_EQ(runs(), "run\nrun\n");
}

TEST_F(BuildOnSave, ASaveDuringItsCompilationCountsForAToolThatGoesByTimes) {
    start(
        "[ -e object ] && [ ! src/game.cpp -nt object ] && exit\ntext=$(cat src/game.cpp)\n"
        "touch begun\nwhile [ ! -e go ]; do sleep 0.01; done\necho $text >object");
    writeText(project / "src/game.cpp", "first");
    EXPECT_TRUE(eventually([&] { return fs::exists(project / "begun"); }));
    writeText(project / "src/game.cpp", "second");
    writeText(project / "go", "");
    EXPECT_TRUE(game->comesToSay("builds", R"("state":"succeeded","builds":2)"));
    EXPECT_EQ(readText(project / "object"), "second\n");
}

TEST_F(BuildOnSave, FollowsFoldersThatAreMovedAwayOrMadeAgain) {
    writeText(project / "src/part/a.cpp", "");
    game.emplace(Words{project / "out", "--source", project / "src", "--build", "true"});
    game->value("step");
    const auto buildsFor = [&](const std::string& name) {
        return eventually([&] {
            game->value("step");
            return contains(game->log(), "building for " + name);
        });
    };
    fs::rename(project / "src/part", project / "part");
    EXPECT_TRUE(buildsFor("part"));
    fs::remove_all(project / "src");
    EXPECT_TRUE(buildsFor("game.cpp"));
    writeText(project / "src/again.cpp", "1");
    EXPECT_TRUE(buildsFor("again.cpp"));
}

TEST_F(BuildOnSave, NoticesSavesOnAMountThatSendsNoNotices) {
    start("cat src/*/*.cpp src/*.cpp >built; true",
          {"LD_PRELOAD=" + utf8Of(fixture("network_mount"))});
    const auto comesToBuild = [&](const std::string& text) {
        return eventually(
            [&] { return fs::exists(project / "built") && readText(project / "built") == text; });
    };
    writeText(project / "src/game.cpp", "saved");
    EXPECT_TRUE(comesToBuild("saved"));
    writeText(project / "src/new/part.cpp", "new ");
    EXPECT_TRUE(comesToBuild("new saved"));
    fs::remove(project / "src/game.cpp");
    EXPECT_TRUE(comesToBuild("new "));
}

TEST_F(BuildOnSave, WatchesAFolderThatWasMadeWhileNoticesWereLost) {
    start("");
    const auto isWatched = [&](const fs::path& folder) {
        struct stat status {};
        EXPECT_EQ(::stat(folder.c_str(), &status), 0);
        std::ostringstream inode;
        inode << " ino:" << std::hex << status.st_ino << " ";
        for (const fs::path& file : fs::directory_iterator(game->process().folder() / "fdinfo")) {
            std::ifstream lines(file);
            for (std::string line; std::getline(lines, line);) {
                if (line.starts_with("inotify ") && contains(line, inode.str())) {
                    return true;
                }
            }
        }
        return false;
    };
    game->process().signal(SIGSTOP);
    ASSERT_TRUE(
        eventually([&] { return contains(readText(game->process().folder() / "stat"), ") T "); }));
    // Equal notices in a row would count as one.
    for (int left = std::stoi(readText("/proc/sys/fs/inotify/max_queued_events")); left >= 0;
         --left) {
        const std::ofstream closed(project / (left % 2 == 0 ? "even" : "odd"), std::ios::app);
    }
    fs::create_directory(project / "src/late");
    game->process().signal(SIGCONT);
    EXPECT_TRUE(game->comesToSay("builds", R"("state":"succeeded","builds":1)"));
    EXPECT_TRUE(isWatched(project / "src/late"));
    writeText(project / "src/late/part.cpp", "1");
    EXPECT_TRUE(game->comesToSay("builds", R"("state":"succeeded","builds":2)"));
}

TEST_F(BuildOnSave, PassesOverOtherFilesBuildTreesAndUnchangedContent) {
    writeText(project / "tree/CMakeCache.txt", "");
    writeText(project / ".git/HEAD", "");
    start("");
    writeText(project / "src/game.cpp", "1");
    EXPECT_TRUE(game->comesToSay("builds", R"("builds":1)"));
    for (const char* name : {"src/game.cpp", "src/a.lua", "src/.game.cpp", "src/game.cpp~",
                             "tree/a.cpp", "out/a.h", ".git/a.c"}) {
        writeText(project / name, "1");
    }
    // As many editors save. A build for any of the others would come first, and name that.
    writeText(project / "z.tmp", "2");
    fs::rename(project / "z.tmp", project / "z.cpp");
    EXPECT_TRUE(game->comesToSay("builds", R"("state":"succeeded","builds":2)"));
    EXPECT_TRUE(contains(game->log(), "building for z.cpp"));
    EXPECT_EQ(runs(), "run\nrun\n");
}

TEST_F(BuildOnSave, GivesThePlacesOfErrorsOrElseTheLastLine) {
    start("cat printed; exit 3");
    writeText(
        project / "printed",
        "a b.cpp:4:2: warning: fine\n\x1b[1ma b.cpp:7:12: \x1b[31merror: \x1b[0m%s is wrong\n"
        "    7 | log(\"x:1: error: no\");\nb.h:1: fatal error: gone\n"
        "/c.cpp:9: undefined reference to `f()'\n/bin/ld: /c.cpp:9: undefined reference to `f()'\n"
        "collect2: error: ld failed\n"
        "CMake Error at CMakeLists.txt:5 (project):\n  Too odd\n");
    game->value("build");
    EXPECT_TRUE(game->comesToSay(
        "builds",
        R"("state":"failed","builds":1,"errors":[{"file":"a b.cpp","line":7,"message":"%s is wrong"},)"
        R"({"file":"b.h","line":1,"message":"gone"},{"file":"/c.cpp","line":9,"message":"undefined reference to `f()'"},)"
        R"({"file":"","line":0,"message":"collect2: ld failed"},{"file":"CMakeLists.txt","line":5,"message":"Too odd"}])"));
    EXPECT_TRUE(contains(game->log(), "[build] a b.cpp:7: %s is wrong"));
    EXPECT_TRUE(contains(game->log(), "[build] failed (exit status 3); the old code plays on"));
    writeText(project / "printed", "one\nsh: cmak: not found\n\n");
    game->value("build");
    EXPECT_TRUE(game->comesToSay("builds", R"("message":"sh: cmak: not found"}])"));
}

TEST_F(BuildOnSave, EndsARunningBuildWithTheSandbox) {
    start(
        "trap '' PIPE\ntrap 'echo ended >>runs; exit' TERM\ntouch ready\nwhile :; do sleep 0.05; "
        "done");
    game->value("build");
    EXPECT_TRUE(eventually([&] { return fs::exists(project / "ready"); }));
    game->process().interrupt();
    EXPECT_EQ(game->process().wait(), 0);
    EXPECT_TRUE(eventually([&] { return runs() == "run\nended\n"; }));
}

TEST_F(BuildOnSave, AlsoWorksInRealTimeWithNoDisplayWhichItSays) {
    Process run(sandbox({"run", project / "out", "--source", project / "src", "--build",
                         "echo x.c:1: error: oh; false"}));
    EXPECT_TRUE(eventually([&] { return contains(run.errors(), "running headless, since "); }));
    writeText(project / "src/game.cpp", "1");
    EXPECT_TRUE(eventually([&] { return contains(run.errors(), "[build] x.c:1: oh"); }));
    run.interrupt();
    EXPECT_EQ(run.wait(), 0);
}

TEST_F(BuildOnSave, NamesWhatIsWrongWithItsOptions) {
    const auto withConfig = [&](const std::string& text) {
        writeText(project / "graft.json", text);
        return outcomeOf({"run", "--config", project / "graft.json", "--frames", "1"});
    };
    EXPECT_TRUE(
        contains(withConfig(R"({"plugin": "out"})"), "graft.json: plugin: the keys are plugins, "));
    EXPECT_TRUE(contains(withConfig(R"({"plugins": [1]})"), "plugins: expected a path"));
    EXPECT_TRUE(contains(withConfig("{"), "graft.json: "));
    EXPECT_TRUE(contains(withConfig("{}"), "exit 2\nDIR is required"));
    EXPECT_TRUE(contains(withConfig(R"({"plugins": "out", "build": "make"})"), "need each other"));
    EXPECT_TRUE(contains(withConfig(R"({"plugins": "out", "build": "make", "sources": "none"})"),
                         "none: No such file or directory"));
    EXPECT_TRUE(
        contains(outcomeOf({"run", "--config", project / "none.json"}), "none.json: No such file"));
}

}  // namespace
}  // namespace graft::test
