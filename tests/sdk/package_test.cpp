// Builds plugins as a user does: in a folder outside the checkout, with the real tools.
#include "support/checks.hpp"
#include "support/pilot.hpp"
#include "support/process.hpp"

#include <algorithm>

namespace graft::test {
namespace {

class Package : public testing::Test {
protected:
    fs::path installed() const {
        mustRun({GRAFT_CMAKE, "--install", GRAFT_BINARY_DIR, "--prefix", scratch_ / "staging"});
        fs::rename(scratch_ / "staging", scratch_ / "prefix");  // It has to be relocatable.
        return scratch_ / "prefix";
    }

    void create(const fs::path& source, const std::string& whereGraftIs,
                const std::string& flags = "") const {
        fs::copy(source, project());
        mustRun({GRAFT_CMAKE, "-S", project(), "-B", output(), "-G", "Ninja", whereGraftIs,
                 "-DCMAKE_CXX_FLAGS=" + flags,
                 std::string("-DCMAKE_CXX_COMPILER=") + GRAFT_CXX_COMPILER});
        build();
    }

    void build() const { mustRun({GRAFT_CMAKE, "--build", output()}); }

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

    /// Configures a project of one C plugin, `p`, and these lines. Gives CMake's complaint.
    std::string configureWith(const std::string& lines, const char* generator = "Ninja") const {
        fs::create_directory(project());
        fs::copy(inSource("plugins/samples/languages/battery.c"), project(),
                 fs::copy_options::skip_existing);
        writeText(project() / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
            project(p C CXX)
            find_package(Graft REQUIRED COMPONENTS host)
            graft_add_plugin(p STATIC SOURCES battery.c)
            )" + lines);
        Process cmake({GRAFT_CMAKE, "-S", project(), "-B", output(), "-G", generator,
                       std::string("-DGraft_ROOT=") + GRAFT_BINARY_DIR});
        return cmake.finish() == 0 ? "" : cmake.errors();
    }

private:
    Scratch scratch_;
};

TEST_F(Package, TheExampleRunsAgainstTheBuildTree) {
    create(example, "-DCMAKE_PREFIX_PATH=" GRAFT_BINARY_DIR);
    playTheExample(sandboxFile());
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
    playTheExample(sandboxFile());
}

TEST_F(Package, TheEmbeddingSamplePlaysAlikeWithItsPluginLoadedOrLinked) {
    const fs::path prefix = installed();
    create(prefix / "share/graft/embedding", "-DCMAKE_PREFIX_PATH=" + prefix.string(),
           GRAFT_CXX_FLAGS);
    for (const Words& program :
         {Words{output() / "engine", output() / "plugins"}, Words{output() / "shipped"}}) {
        EXPECT_TRUE(
            contains(mustRun(program), "game says: go\nbeep at 440 Hz\nthe race took 1.25 s\n"));
    }
    EXPECT_LT(std::ranges::count(
                  readText(project() / "engine.hpp") + readText(project() / "engine.cpp"), '\n'),
              80);
}

TEST_F(Package, NamesAPluginThatIsGivenInTheWrongPlace) {
    EXPECT_TRUE(contains(configureWith("graft_link_plugins(p Graft::core)"), "p is a plugin"));
    EXPECT_TRUE(contains(configureWith("graft_add_test(t SOURCES battery.c PLUGINS Graft::core)"),
                         "Graft::core cannot be loaded"));
}

TEST_F(Package, AStaticPluginIsMadeAgainWhenOneOfItsLibrariesChanges) {
    for (const char* generator : {"Ninja", "Unix Makefiles"}) {
        fs::remove_all(output());
        fs::create_directory(project());
        writeText(project() / "near.c",
                  "const char* far(void); const char* near(void) { return far(); }");
        writeText(project() / "far.c", R"(const char* far(void) { return "first words"; })");
        writeText(project() / "user.c",
                  "const char* near(void); const char* use(void) { return near(); }");
        ASSERT_EQ(configureWith(R"(target_sources(p PRIVATE user.c)
            target_link_libraries(p PRIVATE near)
            set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
            add_library(near STATIC near.c)
            add_library(far STATIC far.c)
            target_link_libraries(near PRIVATE far))",
                                generator),
                  "");
        build();
        EXPECT_TRUE(contains(readText(output() / "libp.a"), "first words"));
        replaceIn(project() / "far.c", "first", "second");
        build();
        EXPECT_TRUE(contains(readText(output() / "libp.a"), "second words"));
    }
}

TEST(Readme, ShowsTheTemplateAsItIs) {
    const std::string readme = readText(GRAFT_SOURCE_DIR "/README.md");
    EXPECT_TRUE(contains(readme, readText(GRAFT_SOURCE_DIR "/sdk/template/game.cpp")));
    EXPECT_TRUE(contains(readText(inSource("docs/testing.md")),
                         readText(inSource("sdk/template/game_test.cpp"))));
}

}  // namespace
}  // namespace graft::test
