// Builds plugins as a user does: in a folder outside the checkout, with the real tools.
#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

class Package : public testing::Test {
protected:
    fs::path installed() const {
        mustRun({GRAFT_CMAKE, "--install", GRAFT_BINARY_DIR, "--prefix", scratch_ / "staging"});
        fs::rename(scratch_ / "staging", scratch_ / "prefix");  // It has to be relocatable.
        return scratch_ / "prefix";
    }

    void create(const fs::path& source, const std::string& whereGraftIs) const {
        fs::copy(source, project());
        mustRun({GRAFT_CMAKE, "-S", project(), "-B", output(), "-G", "Ninja", whereGraftIs,
                 std::string("-DCMAKE_CXX_COMPILER=") + GRAFT_CXX_COMPILER});
        build();
    }

    void build() const { mustRun({GRAFT_CMAKE, "--build", output()}); }

    void edit(const std::string& from, const std::string& to) const {
        std::string text = readText(project() / "game.cpp");
        writeText(project() / "game.cpp", text.replace(text.find(from), from.size(), to));
    }

    Words console(const fs::path& program) const {
        return {program,      "run",       output(), "--scene", project() / "scene.json",
                "--headless", "--console", "--dt",   "0.5"};
    }

    void playTheExample(const fs::path& program) const {
        Process game(console(program));
        game.write(
            "step 2\nsend hero game.Hit {\"damage\": 30}\nstep\nget hero game.Health\n"
            "send hero game.Hit {\"damage\": 99}\nstep\ncount\n");
        EXPECT_EQ(game.finish(), 0);
        EXPECT_EQ(game.output(), R"({"ok":true,"value":2}
{"ok":true,"value":null}
{"ok":true,"value":3}
{"ok":true,"value":{"hp":53.0,"title":"rookie","mood":"angry"}}
{"ok":true,"value":null}
{"ok":true,"value":4}
{"ok":true,"value":1}
)");
        EXPECT_TRUE(contains(game.errors(), "[game] ghost: joined"));
        EXPECT_TRUE(contains(game.errors(), "[game] hero: ready"));
    }

    fs::path project() const { return scratch_ / "project"; }
    fs::path output() const { return scratch_ / "output"; }

    static constexpr const char* example = GRAFT_SOURCE_DIR "/tests/fixtures/example";

private:
    Scratch scratch_;
};

TEST_F(Package, TheExampleRunsAgainstTheBuildTree) {
    create(example, "-DCMAKE_PREFIX_PATH=" GRAFT_BINARY_DIR);
    playTheExample(sandbox({}).front());
}

TEST_F(Package, TheExampleRunsAgainstTheInstalledPackage) {
    const fs::path prefix = installed();
    create(example, "-DCMAKE_PREFIX_PATH=" + prefix.string());
    playTheExample(prefix / "bin/graft-sandbox");

    EXPECT_TRUE(fs::exists(prefix / "include/graft/plugins/core/transform.hpp"));
#if GRAFT_HAS_ARENA
    const fs::path demo = prefix / "lib/graft/plugins/arena";
    EXPECT_TRUE(contains(mustRun({prefix / "bin/graft-sandbox", "run", demo, "--scene",
                                  demo / "scene.json", "--frames", "5"}),
                         "16 actors"));
#endif
}

TEST_F(Package, TheExampleRunsWithGraftAsASubdirectory) {
    create(example, "-DGRAFT_SOURCE_DIR=" GRAFT_SOURCE_DIR);
    playTheExample(sandbox({}).front());
}

TEST_F(Package, AnEditToTheTemplateTakesOverTheRunningGame) {
    const fs::path prefix = installed();
    create(prefix / "share/graft/template", "-DCMAKE_PREFIX_PATH=" + prefix.string());
    Process game(console(prefix / "bin/graft-sandbox"));
    game.ask("active hero false");

    edit("health.hp += rate", "health.hp -= misspelt");
    EXPECT_THROW(build(), std::runtime_error);
    edit("misspelt", "rate");
    edit("float hp = 50;", "int level = 3;\n    double hp = 50;");
    edit("\"game.Health\", hp", "\"game.Health\", level, hp");
    build();
    ASSERT_TRUE(eventually([&] {
        game.ask("step");
        return contains(game.ask("plugins"), "\"generation\":2");
    }));

    game.ask("active hero true");
    game.ask("step 10");
    EXPECT_EQ(game.ask("get hero game.Health"), R"({"ok":true,"value":{"level":3,"hp":70.0}})");
    EXPECT_EQ(game.finish(), 0);
    EXPECT_FALSE(contains(game.errors(), "refused"));
    EXPECT_FALSE(contains(game.errors(), "still mapped"));
}

TEST_F(Package, AnEngineLinksTheInstalledHost) {
    const fs::path prefix = installed();
    mustRun({GRAFT_CMAKE, "-S", std::string(GRAFT_SOURCE_DIR) + "/tests/fixtures/engine", "-B",
             output(), "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + prefix.string(),
             std::string("-DCMAKE_CXX_COMPILER=") + GRAFT_CXX_COMPILER,
             std::string("-DCMAKE_CXX_FLAGS=") + GRAFT_CXX_FLAGS});
    build();
    install("game", project());
    EXPECT_EQ(mustRun({output() / "engine", project()}), "102.0\n");
}

TEST(Readme, ShowsTheTemplateAsItIs) {
    const std::string readme = readText(GRAFT_SOURCE_DIR "/README.md");
    EXPECT_TRUE(contains(readme, readText(GRAFT_SOURCE_DIR "/sdk/template/game.cpp")));
}

}  // namespace
}  // namespace graft::test
