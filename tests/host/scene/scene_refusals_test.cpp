// Scenes that cannot be loaded, reloaded or saved.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class SceneRefusals : public Stage {
protected:
    static constexpr std::string_view original = R"({"actors": [{"name": "a"}]} // by hand)";

    SceneRefusals() {
        load({"level_v1"});
        writeText(file(), original);
        must(world().loadScene(file()));
    }

    fs::path file(std::string_view name = "den.json") const { return temporaries() / name; }
    std::string save(std::string_view text) const {
        return outcome(world().saveScene(utf8Of(file()), text, {named("a")}));
    }
};

TEST_F(SceneRefusals, ASaveOrAnUnusableNameLoadsNothing) {
    const std::uint64_t hash = world().hash();
    EXPECT_EQ(outcome(world().loadSceneText(must(world().saveBytes(host::SaveFormat::json)), "s")),
              "bad_value: s:2: format: this is a save, which is opened and not loaded as a scene");
    EXPECT_TRUE(contains(outcome(world().loadSceneText(R"({"prefabs": {"": {}}})", "s")),
                         "a prefab needs a name"));
    EXPECT_TRUE(contains(
        outcome(world().loadSceneText(R"({"actors": [{"disabled": ["l.Bdy"]}]})", "s")), "l.Bdy"));
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(SceneRefusals, AReloadNeedsTheOldTextAndASoundNewOne) {
    must(world().loadSceneText("{}", "memory"));
    const std::uint64_t hash = world().hash();
    EXPECT_EQ(outcome(world().reloadScene("memory")),
              "unsupported: memory did not come from a file");
    EXPECT_TRUE(contains(outcome(world().reloadSceneText("{", "memory")), "memory:1"));
    EXPECT_EQ(world().hash(), hash);

    host::World& other = runtime().createWorld();
    must(other.openBytes(must(world().saveBytes(host::SaveFormat::snapshot)), "save"));
    EXPECT_EQ(outcome(other.reloadSceneText("{}", "memory")),
              "unsupported: memory came with a save, which does not keep its text");
}

TEST_F(SceneRefusals, SavingLeavesTheFileIfTheTextIsWrongOrEditsWouldBeLost) {
    EXPECT_TRUE(contains(save("{"), "den.json:1"));
    EXPECT_EQ(save(R"({"actors": [{}, {}]})"),
              "invalid_argument: each entry of the scene needs an actor");
    EXPECT_EQ(readText(file()), original);

    writeText(file(), "{}");
    EXPECT_EQ(save(original), "wrong_phase: " + utf8Of(file()) +
                                  " has edits that have not been applied, and would lose them");
    EXPECT_EQ(readText(file()), "{}");
    EXPECT_FALSE(fs::exists(file("den.json.bak")));
}

TEST_F(SceneRefusals, SavingOverwritesNoEarlierBackup) {
    writeText(file("den.json.bak"), "earlier");
    EXPECT_EQ(save(R"({"actors": [{"name": "a"}]})"), "ok");
    EXPECT_EQ(readText(file("den.json.bak")), "earlier");
    EXPECT_EQ(readText(file("den.json.bak2")), original);
}

TEST_F(SceneRefusals, AnEditLeavesAComponentThatTheGameHasComeToRequire) {
    must(world().loadSceneText(R"({"actors": [{"name": "b", "components": {"l.Chase": {}}}]})",
                               "memory"));
    must(world().add(named("b"), "l.Bite"));
    hostLog();
    must(world().reloadSceneText(R"({"actors": [{"name": "b"}]})", "memory"));
    EXPECT_TRUE(contains(hostLog(), "l.Bite"));
    EXPECT_EQ(get(named("b"), "l.Chase", "seed"), "0");
}

}  // namespace
}  // namespace graft::test
