// What plugins print must stay out of what other programs read.
#include "support/pilot.hpp"

namespace graft::test {
namespace {

TEST(PluginsPrinting, GoesToStandardErrorAtOnceAndNeverIntoTheConsolesReplies) {
    const Scratch plugins;
    install("printer", plugins.path());
    Pilot game({plugins.path()});
    game.value("spawn printer.Press");
    EXPECT_EQ(game.process().ask("step"), R"({"ok":true,"value":1})");
    for (const char* text : {"<initialiser>", "<description>", "<write>", "from a child",
                             onWindows ? "" : "<spdlog>", "<cout>", "<printf>"}) {
        EXPECT_TRUE(contains(game.log(), text));
    }
    const std::string replies = game.process().output();
    EXPECT_EQ(game.process().finish(), 0);
    EXPECT_EQ(game.process().output(), replies);
    EXPECT_TRUE(contains(game.log(), "<finaliser>"));
}

TEST(PluginsPrinting, StaysOutOfWhatTheOtherSubcommandsPrint) {
    const Scratch plugins;
    const fs::path plugin = install("printer", plugins.path());
    const auto outputOf = [](const Words& arguments) {
        Process run(sandbox(arguments));
        EXPECT_EQ(run.finish(), 0);
        EXPECT_TRUE(contains(run.errors(), "<initialiser><description>"));
        EXPECT_FALSE(contains(run.output(), "<"));
        return run.output();
    };
    EXPECT_TRUE(outputOf({"inspect", plugin}).starts_with("plugin printer 1.0.0\n"));
    EXPECT_TRUE(outputOf({"check", plugin, plugin}).ends_with("no refusal is foreseen\n"));
    EXPECT_EQ(outcome(host::parseJson(outputOf({"check", plugin, plugin, "--json"}))), "ok");
    EXPECT_TRUE(outputOf({"verify", plugins.path(), "--frames", "1"})
                    .starts_with("reloading changes nothing"));
}

}  // namespace
}  // namespace graft::test
