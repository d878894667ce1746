// That writing one file destroys no other.
#include "support/fault_stage.hpp"

#include <graft/graft.hpp>

namespace graft::test {
namespace {

class Outputs : public FaultStage {
protected:
    fs::path file(const std::string& name) const { return directory() / name; }

    /// Why neither a save nor a recording may replace the file, which stays as it is.
    testing::AssertionResult isKeptAs(const fs::path& path, const std::string& role) const {
        const std::string before = readText(path);
        const std::string both = outcome(world().save(path)) + outcome(world().record(path));
        EXPECT_TRUE(readText(path) == before) << path;
        EXPECT_TRUE(contains(both, "cannot write a save to " + utf8Of(path) + ": it is " + role));
        return contains(both, "cannot write a recording to " + utf8Of(path) + ": it is " + role);
    }

    void crash() {
        const GraftActor bomb = arm("update", "throw");
        EXPECT_FALSE(world().step(0.25));
        must(world().destroy(bomb));
    }

    std::string savedAs(const std::string& name) {
        step();
        must(world().save(file(name)));
        return readText(file(name));
    }
};

TEST_F(Outputs, ReplaceNoInputOfAnyWorldByAnyPath) {
    writeText(file("level"), "{}");
    must(runtime().createWorld().loadScene(file("level")));
    EXPECT_TRUE(isKeptAs(file("level"), "a scene that is loaded"));
    EXPECT_TRUE(isKeptAs(file("../plugins/./level"), "a scene that is loaded"));
    fs::create_hard_link(file("level"), file("hard"));
    EXPECT_TRUE(isKeptAs(file("hard"), "a scene that is loaded"));
    if (!onWindows) {
        fs::create_symlink("level", file("soft"));
        EXPECT_TRUE(isKeptAs(file("soft"), "a scene that is loaded"));
    }
    EXPECT_TRUE(isKeptAs(file("caller" GRAFT_SUFFIX), "the plugin caller"));

    writeText(file("names.txt"), "Ada");
    std::string_view names;
    must(world().view().asset("names.txt").readText(names));
    EXPECT_TRUE(isKeptAs(file("names.txt"), "the asset names.txt"));
}

TEST_F(Outputs, ReplaceNoGraftFileOfAnotherKind) {
    const std::pair<std::string, const char*> files[] = {
        {"\xef\xbb\xbf// " + std::string(999, 'x') + "\n{\"version\": 1, \"actors\": [", "a scene"},
        {std::string("\xff\xfe{\0\"\0a\0c\0t\0o\0r\0s\0\"\0", 20), "a scene"},
        {R"({"prefabs": {"graft.save": {}}})", "a scene"},
        {R"({"tracks": []})", "a clip"},
        {R"({"plugins": "build"})", "a config file"},
        {R"([{"ph":"M"}])", "a profile"},
        {"\x89PNG\r\n", "an image"}};
    for (const auto& [content, kind] : files) {
        writeText(file("other"), content);
        EXPECT_TRUE(isKeptAs(file("other"), kind));
    }
    writeText(file("idle.lua"), "function update() end");
    EXPECT_TRUE(isKeptAs(file("idle.lua"), "a script"));
    EXPECT_TRUE(isKeptAs(install("ticks", file("elsewhere")), "a plugin"));

    for (const char* save : {"a.json", "a.sav"}) {
        savedAs(save);
        EXPECT_TRUE(contains(outcome(world().record(file(save))), "it is a save"));
    }
}

TEST_F(Outputs, ReplaceAnOlderFileOfTheirKind) {
    writeText(file("a.sav"), R"({"actors": [{"name": ")" + std::string(999, 'x') +
                                 R"("}], "format": "graft.save"})");
    const std::string first = savedAs("a.sav");
    must(world().open(file("a.sav")));
    EXPECT_NE(savedAs("a.sav"), first);
    EXPECT_FALSE(fs::exists(file("a.sav.bak")));
    for (int take = 0; take < 2; ++take) {
        must(world().record(file("run")));
        must(world().stopRecording());
    }
    EXPECT_TRUE(contains(outcome(world().save(file("run"))), "it is a recording"));
}

TEST_F(Outputs, ReplaceNoRecordingThatIsWrittenOrReplayed) {
    host::World& other = runtime().createWorld();
    must(other.record(file("run")));
    EXPECT_TRUE(isKeptAs(file("run"), "the recording that is being written"));
    must(other.stopRecording());
    must(world().openRecording(file("run")));
    EXPECT_TRUE(isKeptAs(file("run"), "the recording that is replayed"));
}

TEST_F(Outputs, AfterAFaultAGoodSaveIsKeptOnceAndNoBackupIsReplaced) {
    writeText(file("a.sav.bak"), "an earlier backup");
    const std::string good = savedAs("a.sav");
    EXPECT_FALSE(world().hasFaulted());
    crash();
    for (int save = 0; save < 2; ++save) {
        hostLog();
        EXPECT_NE(savedAs("a.sav"), good);
        EXPECT_TRUE(
            contains(hostLog(), "the earlier save is kept as " + utf8Of(file("a.sav.bak2"))));
    }
    EXPECT_EQ(readText(file("a.sav.bak")), "an earlier backup");
    EXPECT_EQ(readText(file("a.sav.bak2")), good);
    EXPECT_FALSE(fs::exists(file("a.sav.bak3")));
}

TEST_F(Outputs, AFaultOutlastsResumeAReloadACopyAndItsOwnSave) {
    const std::string good = savedAs("good.json");
    crash();
    must(runtime().resume("faulty"));
    must(rebuild({"faulty_v2"}));
    savedAs("after.json");
    must(world().open(file("after.json")));
    EXPECT_TRUE(world().hasFaulted());
    must(must(runtime().copyWorld(world()))->save(file("good.json")));
    EXPECT_EQ(readText(file("good.json.bak")), good);

    must(world().open(file("good.json.bak")));
    EXPECT_FALSE(world().hasFaulted());
    const std::string later = savedAs("good.json");
    EXPECT_FALSE(fs::exists(file("good.json.bak2")));
    crash();
    savedAs("good.json");
    EXPECT_EQ(readText(file("good.json.bak2")), later);
}

#ifndef _WIN32
TEST_F(Outputs, AfterAFaultASaveThatCannotBeKeptIsNotReplaced) {
    const std::string longest(255, 'a');
    const std::string good = savedAs(longest);
    crash();
    EXPECT_TRUE(contains(outcome(world().save(file(longest))), "the earlier save cannot be kept"));
    EXPECT_EQ(readText(file(longest)), good);
}
#endif

}  // namespace
}  // namespace graft::test
