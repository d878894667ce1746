#include "support/stage.hpp"

namespace graft::test {
namespace {

class Assets : public Stage {
protected:
    Assets() { load({"witness"}); }

    /// The text, or the error.
    std::string textOf(std::string_view name) const {
        std::string_view text;
        const Result read = viewOf("witness").asset(name).readText(text);
        return read ? std::string(text) : outcome(read);
    }
};

TEST_F(Assets, AreFoundBesideScenesBeforePlugins) {
    writeText(directory() / "clips/a.txt", "plugin's");
    writeText(directory() / "b.txt", "plugin's");
    writeText(directory() / "level/b.txt", "\xef\xbb\xbfscene's");
    writeText(directory() / "level/scene.json", "{}");
    must(world().loadScene(directory() / "level/scene.json"));
    EXPECT_EQ(textOf("clips/a.txt"), "plugin's");
    EXPECT_EQ(textOf("b.txt"), "scene's");
    must(runtime().setAsset("b.txt", "engine's"));
    EXPECT_EQ(textOf("b.txt"), "engine's");
}

TEST_F(Assets, HaveNamesThatStayInTheirFolders) {
    writeText(directory() / "a.txt", "a");
    for (const std::string& name :
         {utf8Of(directory() / "a.txt"), std::string("../plugins/a.txt"), std::string()}) {
        EXPECT_TRUE(contains(textOf(name), "is no asset's name")) << name;
    }
    EXPECT_TRUE(contains(textOf("b.txt"), "there is no asset \"b.txt\""));
}

TEST_F(Assets, HaveNamesOfALimitedLength) {
    EXPECT_TRUE(contains(textOf(std::string(1024, 'a')), "there is no asset"));
    EXPECT_EQ(textOf(std::string(1025, 'a')), "over_limit: an asset's name has at most 1024 bytes");
}

TEST_F(Assets, ChangeOnlyBetweenFramesAndThenTheRevisionDoes) {
    writeText(directory() / "a.txt", "one");
    textOf("a.txt");
    const std::uint64_t revision = viewOf("witness").assetRevision();
    must(runtime().reload());
    writeText(directory() / "a.txt", "second");
    EXPECT_EQ(textOf("a.txt"), "one");
    EXPECT_EQ(viewOf("witness").assetRevision(), revision);
    runtime().watch();
    EXPECT_TRUE(eventually([&] { return runtime().applyChanges(), textOf("a.txt") == "second"; }));
    EXPECT_NE(viewOf("witness").assetRevision(), revision);
}

TEST_F(Assets, ThatAreRefusedOrDeletedAreAsBefore) {
    writeText(directory() / "a.txt", "good");
    textOf("a.txt");
    writeText(directory() / "a.txt", "bad");
    must(runtime().reload());
    must(viewOf("witness").asset("a.txt").refuse());
    must(runtime().reload());
    EXPECT_EQ(textOf("a.txt"), "good");
    fs::remove(directory() / "a.txt");
    must(runtime().reload());
    EXPECT_EQ(textOf("a.txt"), "good");
}

}  // namespace
}  // namespace graft::test
