// The JSON Schema of scenes, judged by a real validator beside the sandbox itself.
#include "support/checks.hpp"
#include "support/pilot.hpp"

#include <graft/host/json.hpp>

namespace graft::test {
namespace {

class SceneSchema : public testing::Test {
protected:
    SceneSchema() {
        for (const char* name : {"everyday_v1", "kinds_v1", "vectors_v2"}) {
            install(name, plugins());
        }
        install("skills_v1", plugins(), "");
    }

    fs::path plugins() const { return folder_ / "plugins"; }
    fs::path schema() const { return folder_ / "scene.schema.json"; }

    /// What the validator says of a scene; nothing if it is valid.
    std::string complaintsAbout(const fs::path& scene) const {
        Process validator({"/usr/bin/python3", "-m", "jsonschema", "--instance", scene, schema()});
        return validator.finish() == 0 ? "" : "invalid: " + validator.errors();
    }

    fs::path sceneWith(const std::string& components) const {
        writeText(folder_ / "scene.json",
                  R"({"$schema": "scene.schema.json", "actors": [{"name": "a", "components": {)" +
                      components + "}}]}");
        return folder_ / "scene.json";
    }

private:
    Scratch folder_;
};

TEST_F(SceneSchema, AcceptsWhatTheSandboxLoads) {
    const fs::path scene = sceneWith(R"(
        "e.Standard": {"pair": [1, "x"], "cooldown": "2 min", "seen": ["a"], "log": [[1, "y"]], "boxed": null},
        "e.Node": {"children": [{"next": {"weight": 3}}]}, "e.Engine": {"speed": 10, "grip": {"x": 0.5}},
        "s.Caster": {"main": {"s.Combo": {"parts": [{"s.Fire": {"heat": 1}}]}}},
        "v.Pose": {"at": [1, 2, "Infinity"], "turn": {"w": 1}}, "core.Transform": {})");
    mustRun(sandbox(
        {"run", plugins(), "--frames", "0", "--strict", "--scene", scene, "--schema", schema()}));
    EXPECT_EQ(complaintsAbout(scene), "");
    EXPECT_TRUE(contains(readText(schema()), R"("How fast it goes, at 100%\nIn m/s.")"));
}

TEST_F(SceneSchema, RejectsEachKindOfMistake) {
    Pilot(Words{plugins(), "--headless"}).value("schema " + host::toJson(utf8Of(schema())));
    for (const char* mistake :
         {R"("e.Engin": {})", R"("e.Engine": {"sped": 1})", R"("e.Engine": {"speed": 11})",
          R"("e.Engine": {"gear": 1.5})", R"("e.Engine": {"grip": {"y": 2}})",
          R"("e.Node": {"next": {"children": [{"weight": "x"}]}})",
          R"("e.Standard": {"cooldown": "2 weeks"})", R"("e.Standard": {"seen": ["a", "a"]})",
          R"("s.Caster": {"main": {"s.Fier": {}}})", R"("v.Pose": {"at": [1, 2]})"}) {
        EXPECT_TRUE(complaintsAbout(sceneWith(mistake)).starts_with("invalid: ")) << mistake;
    }
    EXPECT_EQ(complaintsAbout(sceneWith(R"("e.Engine": {})")), "");
}

TEST_F(SceneSchema, FollowsAReloadAndOverwritesNoOtherFile) {
    Pilot game({plugins(), "--headless", "--schema", schema()});
    const fs::path scene = sceneWith(R"("e.Node": {"weight": 1})");
    game.value("count");
    EXPECT_EQ(complaintsAbout(scene), "");
    install("everyday_v2", plugins());
    game.value("reload");
    game.value("count");
    EXPECT_NE(complaintsAbout(scene), "");

    const std::string before = readText(scene);
    EXPECT_TRUE(contains(game.process().ask("schema " + host::toJson(utf8Of(scene))),
                         "is no schema of scenes"));
    EXPECT_EQ(readText(scene), before);
}

}  // namespace
}  // namespace graft::test
