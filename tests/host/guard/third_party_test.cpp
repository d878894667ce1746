// Plugins that link the system's libraries, in the real sandbox, whose end must be clean too.
#include "support/pilot.hpp"

#include <optional>

namespace graft::test {
namespace {

class ThirdParty : public testing::Test {
protected:
    void begin(std::string_view plugin, std::string_view script) {
        install(plugin, plugins_.path(), script);
        start();
    }

    void start() {
        game_.emplace(sandbox({"run", plugins_.path(), "--headless", "--console", "--no-watch"}),
                      Words{wipedHeap});
        EXPECT_TRUE(contains(ask("step"), R"("ok":true)")) << game_->errors();
    }

    std::string change(const std::string& plugin, std::string_view script) {
        install(plugin, plugins_.path(), script);
        return ask("reload " + plugin);
    }

    /// What is left in a library's unused memory may keep one build now and then, but not all.
    bool letsBuildsGo(const std::string& plugin, std::string_view script) {
        std::string replies;
        for (int i = 0; i < 3; ++i) {
            replies += change(plugin, script);
        }
        return contains(replies, R"("unmapped":true)") && !contains(replies, "an object");
    }

    std::string ask(const std::string& command) { return game_->ask(command); }

    /// The exit status as a line, and the log.
    std::string end() {
        const int status = game_->finish();
        return "exit " + std::to_string(status) + "\n" + game_->errors();
    }

    const fs::path& folder() const { return plugins_.path(); }

private:
    Scratch plugins_;
    std::optional<Process> game_;
};

TEST_F(ThirdParty, ALoggerThatIsLeftInSpdlogServesLaterBuildsAndTheExit) {
    begin("logging", "keeps");
    EXPECT_TRUE(contains(change("logging", "keeps on"), " holds an object that it made"));
    EXPECT_TRUE(letsBuildsGo("logging", "keeps still"));
    ask("step");
    ask("unload logging");
    const std::string log = end();
    EXPECT_TRUE(log.starts_with("exit 0\n")) << log;
    EXPECT_TRUE(contains(log, "it keeps still"));
}

TEST_F(ThirdParty, ALoggerThatIsDroppedLetsItsBuildGo) {
    begin("logging", "drops");
    EXPECT_TRUE(letsBuildsGo("logging", "drops"));
    EXPECT_TRUE(end().starts_with("exit 0\n"));
}

TEST_F(ThirdParty, ALoggerOfAStaticInitialiserIsARefusalAlsoAfterAnUnload) {
    begin("logging", "static");
    EXPECT_TRUE(contains(change("logging", "static"), "logger with name 'game' already exists"));
    ask("unload logging");
    EXPECT_TRUE(contains(ask("load logging"), "logger with name 'game' already exists"));
    EXPECT_TRUE(end().starts_with("exit 0\n"));
}

TEST_F(ThirdParty, ACallbackThatSdlKeepsIsNamedUntilABuildHandsItOverAgain) {
    if (!fs::exists(fixture("sdl_log"))) {
        GTEST_SKIP() << "SDL is not installed";
    }
    begin("sdl_log", "once");
    EXPECT_TRUE(contains(change("sdl_log", "once"), "still has a pointer to"));
    const std::string fault = ask("step");
    EXPECT_TRUE(contains(fault, "hearSdl("));
    EXPECT_TRUE(contains(fault, "of sdl_log, generation 1"));
    change("sdl_log", "each");
    EXPECT_TRUE(contains(ask("step"), R"("ok":true)"));
    EXPECT_TRUE(letsBuildsGo("sdl_log", "each"));
}

TEST_F(ThirdParty, TheThreadsOfOpenMpOutlastItsOnlyUser) {
    if (!fs::exists(fixture("parallel_sum"))) {
        GTEST_SKIP() << "only the g++ build uses OpenMP";
    }
    install("parallel_sum", folder());
    start();
    for (const char* command : {"reload parallel_sum", "step", "unload parallel_sum", "step",
                                "load parallel_sum", "step"}) {
        EXPECT_TRUE(contains(ask(command), R"("ok":true)")) << command;
    }
    const std::string log = end();
    EXPECT_TRUE(log.starts_with("exit 0\n")) << log;
    EXPECT_TRUE(contains(log, "the sum is 5050"));
}

TEST(TemporaryFolder, ThatForbidsExecutionIsPassedOver) {
    const Scratch scratch;
    install("ticks", scratch / "plugins");
    fs::create_directory(scratch / "tmp");
    fs::create_directory(scratch / "cache");
    const auto inMount = [&](const char* then) {
        return Words{
            "unshare",      "--map-root-user",
            "--mount",      "sh",
            "-c",           std::string(R"(mount -t tmpfs -o noexec none "$0" && )") + then,
            scratch / "tmp"};
    };
    if (Process(inMount("true")).finish() != 0) {
        GTEST_SKIP() << "this user cannot mount anything";
    }
    Words command = inMount(R"(exec "$@")");
    const Words run = sandbox({"run", scratch / "plugins", "--headless", "--console"});
    command.insert(command.end(), run.begin(), run.end());
    Process game(command,
                 {temporariesIn(scratch / "tmp"), "XDG_CACHE_HOME=" + utf8Of(scratch / "cache")});
    EXPECT_TRUE(contains(game.ask("plugins"), R"("name":"ticks")")) << game.errors();
    EXPECT_FALSE(fs::is_empty(scratch / "cache"));
    EXPECT_EQ(game.finish(), 0);
    EXPECT_TRUE(fs::is_empty(scratch / "cache"));
}

}  // namespace
}  // namespace graft::test
