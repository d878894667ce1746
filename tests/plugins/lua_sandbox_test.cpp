// Scripts in a whole process: its options, its memory and its locale.
#include "plugins/lua_stage.hpp"
#include "support/pilot.hpp"

#include <array>
#include <clocale>
#include <cstdio>
#include <cstdlib>

namespace graft::test {
namespace {

class LuaInSandbox : public testing::Test {
protected:
    /// The arguments of `run` for the script. `more` follow.
    Words running(std::string_view script, const Words& more,
                  std::string_view limits = "{}") const {
        fs::create_directories(scratch_ / "plugins");
        writeText(scratch_ / "a.lua", script);
        writeText(scratch_ / "scene.json",
                  R"({"resources": {"lua.Limits": )" + std::string(limits) +
                      R"(}, "actors": [{"components": {"lua.Scripts": "a.lua"}}]})");
        Words words{scratch_ / "plugins", "--scene", scratch_ / "scene.json", "--headless",
                    "--no-watch"};
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    static Words withRun(Words words) {
        words.insert(words.begin(), "run");
        return words;
    }

    fs::path file(const char* name) const { return scratch_ / name; }

    static constexpr const char* hungry = R"(function update()
        local s, t = ("x"):rep(1 << 20), {}
        for i = 1, 100 do t[i] = s .. i end
        print("fed")
      end)";

private:
    Scratch scratch_;
};

TEST_F(LuaInSandbox, AnOptionAllowsMoreMemoryAndASceneDoesNot) {
    EXPECT_TRUE(
        contains(outcomeOf(withRun(running(hungry, {"--frames", "1"}, R"({"mebibytes": 1000})"))),
                 "the scripts use more than 64 MiB"));
    EXPECT_TRUE(contains(
        outcomeOf(withRun(running(hungry, {"--frames", "1", "--script-memory", "200"}))), "fed"));
}

TEST_F(LuaInSandbox, TheConsoleAllowsWhatItWritesAndNoMore) {
    Pilot pilot(
        running("function update() for _ = 1, 6000000 do end print('counted') "
                "local _ = ('x'):rep(1024):rep(200 << 10) end",
                {}, R"({"mebibytes": 1000})"));
    pilot.value("resource lua.Limits instructions 7000000");
    pilot.value("step");
    EXPECT_TRUE(contains(pilot.log(), "counted"));
    EXPECT_TRUE(contains(pilot.log(), "not enough memory; raise --script-memory"));
}

#ifndef _WIN32

TEST_F(LuaInSandbox, MemoryThatRunsOutInAFrameGivesAReplyAndTheGameGoesOn) {
    if (GRAFT_SANITIZED != 0 || underQemu) {
        GTEST_SKIP() << "a sanitizer or qemu would itself use up the limit on addresses";
    }
    outcomeOf(withRun(running("", {"--frames", "1", "--save", file("game.save")})));
    const std::string earlier = readText(file("game.save"));
    Words command{"/bin/sh", "-c", R"(ulimit -v 400000 && exec "$@")", "sh"};
    const Words game = sandbox(withRun(running(
        R"(local s = ("x"):rep(1 << 20)
        function update(self)
          while pcall(self.send, self, "lua.Signal", { text = s }) do end
          self:removeScript()
        end)",
        {"--console", "--workers", "1", "--script-memory", "9000", "--save", file("game.save")})));
    command.insert(command.end(), game.begin(), game.end());
    Process process(command);
    EXPECT_TRUE(contains(process.ask("step"), "memory ran out in frame 1"));
    EXPECT_EQ(process.ask("step"), R"({"ok":true,"value":2})");
    EXPECT_EQ(process.finish(), 0);
    EXPECT_NE(readText(file("game.save")), earlier);
    EXPECT_EQ(readText(file("game.save.bak")), earlier);
}

/// Gives the process a locale that writes numbers with a comma.
class LuaLocale : public LuaStage {
protected:
    void SetUp() override {
        std::string letters = "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n";
        for (int letter = 0; letter < 128; ++letter) {
            std::array<char, 32> line{};
            std::snprintf(line.data(), line.size(), "<U%04X> /x%02x\n", letter, letter);
            letters += line.data();
        }
        writeText(folder_ / "letters", letters + "END CHARMAP\n");
        writeText(folder_ / "source",
                  "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\ngrouping -1\nEND "
                  "LC_NUMERIC\n");
        // It fails for the categories that are left out, but writes them all.
        Process({"/usr/bin/localedef", "-c", "-f", folder_ / "letters", "-i", folder_ / "source",
                 folder_ / "comma"})
            .finish();
        setenv("LOCPATH", folder_.path().c_str(), 1);
        ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
    }

    ~LuaLocale() override {
        std::setlocale(LC_NUMERIC, "C");
        unsetenv("LOCPATH");
    }

private:
    Scratch folder_;
};

TEST_F(LuaLocale, NumbersAreWrittenAndReadWithAPointAndTheEngineKeepsItsComma) {
    EXPECT_EQ(logOf("print(1.5, 2.0 .. '', ('%.2f %g'):format(0.25, 0.5), tonumber('1,5'), "
                    "tonumber('1.5') * 2)"),
              "1.5 2.0 0.25 0.5 nil 3.0");
    EXPECT_EQ(std::to_string(1.5), "1,500000");
}

#endif

}  // namespace
}  // namespace graft::test
