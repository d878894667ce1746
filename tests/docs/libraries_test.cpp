// The patterns for other libraries, built as the docs show them, and reloaded in the sandbox.
#include "pages.hpp"
#include "support/pilot.hpp"

namespace graft::test {
namespace {

class LibraryPatterns : public testing::Test {
protected:
    void SetUp() override {
        if (!fs::exists("/usr/include/imgui/imgui.h") || !fs::exists("/usr/include/SDL2/SDL.h")) {
            GTEST_SKIP() << "SDL and Dear ImGui are not installed";
        }
    }

    /// The block of the page that includes this header.
    static std::string patternWith(std::string_view header) {
        for (const auto& [page, code] : blocksIn("cpp")) {
            if (page == "docs/libraries.md" && code.find(header) != std::string::npos) {
                return code;
            }
        }
        throw std::runtime_error("no pattern includes " + std::string(header));
    }

    void build(const std::string& name, const std::string& code, const Words& options) const {
        writeText(plugins_ / (name + ".cpp"), code);
        // The patterns use Debian's libraries, which only the system's compiler finds.
        Words command{"c++",
                      "-std=c++20",
                      "-shared",
                      "-fPIC",
                      "-fvisibility=hidden",
                      "-Wl,--version-script=" + utf8Of(inSource("sdk/cmake/plugin_exports.map")),
                      "-I",
                      inSource("sdk/include"),
                      plugins_ / (name + ".cpp"),
                      "-o",
                      plugins_ / (name + ".so")};
        command.insert(command.end(), options.begin(), options.end());
        mustRun(command);
    }

    Words run() const { return {plugins_.path(), "--headless", "--no-watch"}; }

    /// The old builds must leave no thread, object or callback behind.
    static void playThroughReloads(Pilot& game) {
        std::string reports;
        for (int i = 0; i < 3; ++i) {
            game.value("step 2");
            reports += game.json("reload game");
        }
        EXPECT_TRUE(contains(reports, R"("unmapped":true)"));
        for (const char* trouble : {"a thread", "an object", "warnings"}) {
            EXPECT_FALSE(contains(reports, trouble)) << reports;
        }
        game.value("step 2");
    }

private:
    Scratch plugins_;
};

TEST_F(LibraryPatterns, ALogger) {
    build("game", patternWith("spdlog.h"),
          {"-DSPDLOG_COMPILED_LIB", "-DSPDLOG_FMT_EXTERNAL", "-lspdlog", "-lfmt"});
    Pilot game(run(), {wipedHeap});
    playThroughReloads(game);
    EXPECT_EQ(matchesOf(R"(\[info\] (ready))", game.log()).size(), 4U);
    EXPECT_EQ(game.process().finish(), 0);
}

TEST_F(LibraryPatterns, ACallback) {
    build("game", patternWith("SDL_events.h"), {"-lSDL2"});
    build("engine", R"(
        #include <graft/graft.hpp>
        #include <SDL2/SDL.h>
        GRAFT_PLUGIN(plugin, "engine", "1.0") {
            plugin.onLoad([](graft::World) { SDL_Init(SDL_INIT_EVENTS); });
            plugin.system("engine.type", {}, [](graft::World, const graft::Tick&) {
                SDL_Event event{SDL_KEYDOWN};
                SDL_PushEvent(&event);
            });
        })",
          {"-lSDL2"});
    Pilot game(run(), {wipedHeap});
    playThroughReloads(game);
    EXPECT_EQ(game.number("resource game.Typing keys"), 8);
    EXPECT_EQ(game.process().finish(), 0);
}

TEST_F(LibraryPatterns, AThread) {
    build("game", patternWith("<thread>"), {"-pthread"});
    Pilot game(run(), {wipedHeap});
    playThroughReloads(game);
    const double before = game.number("resource game.Search found");
    EXPECT_TRUE(eventually([&] {
        game.value("step");
        return game.number("resource game.Search found") > before;
    }));
    EXPECT_EQ(game.process().finish(), 0);
}

TEST_F(LibraryPatterns, AnImGuiContext) {
    const std::string pattern = patternWith("imgui.h");
    build("game", pattern, {"-limgui", "-lstb"});
    build("engine", pattern.substr(0, pattern.find("GRAFT_PLUGIN")) + R"(
        #include <string>
        static UiParts parts(graft::World) {
            UiParts parts{ImGui::GetCurrentContext()};
            ImGui::GetAllocatorFunctions(&parts.allocate, &parts.release, &parts.user);
            return parts;
        }
        GRAFT_PLUGIN(plugin, "engine", "1.0") {
            plugin.service(Ui{graft::exported<parts>});
            plugin.onLoad([](graft::World) {
                ImGui::CreateContext();
                ImGui::GetIO().IniFilename = nullptr;
                ImGui::GetIO().DisplaySize = {640, 480};
                ImGui::GetIO().Fonts->Build();
                ImGui::NewFrame();
            });
            plugin.system("engine.draw", {}, [](graft::World world, const graft::Tick&) {
                ImGui::Render();
                world.log("windows: " + std::to_string(ImGui::GetDrawData()->CmdListsCount));
                ImGui::NewFrame();
            });
        })",
          {"-limgui", "-lstb"});
    Pilot game(run(), {wipedHeap});
    playThroughReloads(game);
    EXPECT_GE(matchesOf(R"(windows: (1))", game.log()).size(), 6U) << game.log();
    EXPECT_EQ(game.process().finish(), 0);
}

}  // namespace
}  // namespace graft::test
