// The code that the docs show.
#include "pages.hpp"
#include "support/process.hpp"
#include "support/stage.hpp"

namespace graft::test {
namespace {

class DocsCode : public Stage {
protected:
    DocsCode() : Stage({.standardDirectory = inBuild("lib/graft/plugins")}) {}

    const fs::path& folder() const { return scratch_.path(); }

private:
    Scratch scratch_;
};

/// Its blocks are edits of one project, and mean nothing alone.
constexpr const char* tutorial = "docs/tutorial.md";

/// Its first block of C is a program, and the others are statements.
constexpr const char* hostInC = "docs/c-host.md";

/// What the pages leave to the reader.
constexpr const char* surroundings = R"(
#include <graft/host/survey.hpp>
#include <graft/host/test_world.hpp>
#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>
#include <graft/plugins/spatial.hpp>
#include <array>
#include <complex>
#include <map>
#include <memory>
struct Hero { float speed = 1; };
GRAFT_TYPE(Hero, "game.Hero");
using graft::core::Key;
)";

/// As a whole file: a block may also be a declaration, a hook, or statements.
std::string asWholeFile(const std::string& code) {
    if (code.starts_with("#include")) {
        return code;
    }
    if (code.starts_with("struct") || code.starts_with("template")) {
        return surroundings + code;
    }
    if (code.starts_with("void")) {
        return surroundings + ("struct Thing {" + code) + R"(};
            GRAFT_TYPE(Thing, "a.Thing");
            GRAFT_PLUGIN(plugin, "a", "1") { plugin.component<Thing>(); })";
    }
    return surroundings +
           ("void show(graft::Plugin& plugin, graft::World world, graft::Actor self, "
            "graft::Vec3 position, graft::Vec3 from, graft::Vec3 to) {" +
            code + "}");
}

TEST_F(DocsCode, EveryBlockOfCppCompiles) {
    for (const auto& [page, code] : blocksIn("cpp")) {
        if (page == "docs/libraries.md" || page == tutorial) {
            continue;  // Those are built and run; see libraries_test.cpp and tutorial_test.cpp.
        }
        writeText(folder() / "block.cpp", asWholeFile(code));
        Process compiler({GRAFT_CXX_COMPILER, "-std=c++20", "-fsyntax-only", "-I",
                          inSource("sdk/include"), "-I", inSource("plugins/include"), "-I",
                          inSource("host/include"), "-I", inSource("host/tools/include"), "-I",
                          inSource("host/tools/panels/include"), folder() / "block.cpp"});
        EXPECT_EQ(compiler.finish(), 0) << page << ":\n" << compiler.errors();
    }
}

TEST_F(DocsCode, ThePluginInCLoads) {
    for (const auto& [page, code] : blocksIn("c")) {
        if (page == hostInC) {
            continue;
        }
        writeText(folder() / "hello.c", code);
        mustRun({GRAFT_C_COMPILER, "-std=c11", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC",
                 "-I", inSource("sdk/include"), folder() / "hello.c", "-o",
                 directory() / "hello.so"});
        must(runtime().loadDirectories({directory()}));
        EXPECT_EQ(trace(), Trace{"hello"}) << page;
    }
}

TEST_F(DocsCode, TheEngineInCRunsWithAllThatItsPageAdds) {
    std::string program;
    for (const auto& [page, code] : blocksIn("c")) {
        if (page == hostInC) {
            const std::size_t end = program.find("    graftRuntimeDestroy");
            program.empty() ? program.assign(code) : program.insert(end, "{" + code + "}\n");
        }
    }
    writeText(folder() / "engine.c", program);
    install("game", directory());
    mustRun({GRAFT_C_COMPILER, "-std=c11", "-Wall", "-Wextra", "-Werror", "-I",
             inSource("sdk/include"), "-I", inSource("host/include"), folder() / "engine.c", "-L",
             inBuild("lib"), "-lgraft_host", "-Wl,-rpath," + inBuild("lib").string(), "-o",
             folder() / "engine"});
    const std::string printed =
        mustRun({"sh", "-c", R"(cd "$0"/.. && "$1")", directory(), folder() / "engine"});
    EXPECT_TRUE(contains(printed, "hp: 101\n"));
    EXPECT_TRUE(contains(printed, R"({"hp":101.0,"title":"rookie","mood":"calm"})"));
    EXPECT_TRUE(contains(printed, " has 101\n"));
}

TEST_F(DocsCode, EveryBlockOfCMakeConfigures) {
    for (const char* source :
         {"game.cpp", "enemies.cpp", "rules.cpp", "game_test.cpp", "main.cpp"}) {
        writeText(folder() / source, "");
    }
    for (const auto& [page, code] : blocksIn("cmake")) {
        // That one shows three alternatives, which the tests of the packages each take.
        if (code.find("FetchContent") == std::string::npos) {
            writeText(folder() / "CMakeLists.txt",
                      "cmake_minimum_required(VERSION 3.25)\nproject(p C "
                      "CXX)\nadd_executable(engine main.cpp)\n" +
                          std::string(code.starts_with("find_package")
                                          ? ""
                                          : "find_package(Graft REQUIRED COMPONENTS host)\n") +
                          code);
            Process cmake({GRAFT_CMAKE, "-S", folder(), "-B", folder() / "build", "-G", "Ninja",
                           "-DGraft_ROOT=" + inBuild("").string()});
            EXPECT_EQ(cmake.finish(), 0) << page << ":\n" << cmake.errors();
        }
    }
}

TEST_F(DocsCode, EveryBlockOfJsonAndLuaIsAccepted) {
    if (!GRAFT_HAS_ARENA) {
        GTEST_SKIP() << "it needs physics and lua";
    }
    load({"game"});
    int scripts = 0;
    for (const Block& block : blocksIn("lua")) {
        const std::string file = block.code.starts_with("-- mine.lua") ? "mine.lua"
                                 : scripts++ == 0                      ? "blink.lua"
                                                  : std::to_string(scripts) + ".lua";
        must(runtime().setAsset(file, block.code));
        must(world().loadSceneText(
            R"({"actors": [{"components": {"core.Transform": {}, "lua.Scripts": [")" + file +
                R"("]}}]})",
            "the scene of " + file));
    }
    std::vector<Block> blocks = blocksIn("json");
    std::erase_if(blocks, [](const Block& block) { return block.page == tutorial; });
    const auto has = [](const Block& block, const char* key) {
        return block.code.find(key) != std::string::npos;
    };
    for (const Block& block : blocks) {
        if (has(block, "\"tracks\"")) {
            must(runtime().setAsset("door.json", block.code));
        }
    }
    for (const Block& block : blocks) {
        std::string scene = block.code;
        if (has(block, "\"graft.save\"")) {
            EXPECT_EQ(outcome(world().openBytes(block.code, block.page)), "ok");
            continue;
        }
        if (scene.starts_with('"')) {
            scene = R"({"name": "a", "components": {"core.Transform": {}, "physics.Body": {}, )" +
                    block.code + "}}";
        }
        if (scene.starts_with(R"({"name")")) {
            scene.insert(0, R"({"actors": [{"name": "player"}, )").append("]}");
        }
        // The clip is played by one of the scenes, and the config has no mistake that the sandbox
        // finds.
        if (has(block, "\"prepare\"")) {
            writeText(folder() / "graft.json", block.code);
            EXPECT_FALSE(outcomeOf({"run", "--config", folder() / "graft.json", "--no-watch"})
                             .starts_with("exit 2"));
        } else if (!has(block, "\"tracks\"")) {
            EXPECT_EQ(outcome(world().loadSceneText(scene, block.page, {.strict = true})), "ok");
        }
    }
    step(30);
    EXPECT_EQ(trace("suspended"), Trace{});
}

}  // namespace
}  // namespace graft::test
