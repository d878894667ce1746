// The sample engine, as a team builds it: against an installed Graft, outside the checkout.
#include "window/desktop.hpp"

namespace graft::test {
namespace {

class SdlEngine : public Desktop {
protected:
    void build() const {
        mustRun({GRAFT_CMAKE, "--install", GRAFT_BINARY_DIR, "--prefix", folder / "graft"});
        fs::copy(folder / "graft/share/graft/embedding/sdl", folder / "my engine");
        mustRun({GRAFT_CMAKE, "-S", folder / "my engine", "-B", folder / "out", "-G", "Ninja",
                 "-DGraft_ROOT=" + utf8Of(folder / "graft"),
                 std::string("-DCMAKE_CXX_COMPILER=") + GRAFT_CXX_COMPILER,
                 std::string("-DCMAKE_CXX_FLAGS=-Werror ") + GRAFT_WARNINGS});
        mustRun({GRAFT_CMAKE, "--build", folder / "out"});
    }

    /// Sends real events, and waits for a few turns of the engine.
    std::string act(Words words) {
        words.insert(words.begin(), {environment().front(), "xdotool"});
        std::string printed = mustRun(std::move(words));
        for (int turn = 0; turn < 6; ++turn) {
            client->value("peers");
        }
        return printed;
    }

    void press(const std::string& control, const char* button = "1", double share = 0.5) {
        ASSERT_TRUE(client->comesToSay("controls", '"' + control + '"'));
        const host::Value controls = client->value("controls");
        const host::Value::List& area = *partOf(controls, {control}).as<host::Value::List>();
        act({"mousemove", "--window", window,
             std::to_string(static_cast<int>(numberOf(area[0]) + share * numberOf(area[2]))),
             std::to_string(static_cast<int>(numberOf(area[1]) + numberOf(area[3]) / 2))});
        act({"mousedown", button});
        act({"mouseup", button});
    }

    double frame() { return numberOf(partOf(client->value("status"), {"frame"})); }

    Scratch folder;
    std::optional<Pilot> client;
    std::string window;
};

TEST_F(SdlEngine, GetsReloadOnSaveTheInspectorRewindAndWhoFromTheLibraries) {
    if (GRAFT_SANITIZED) {
        GTEST_SKIP() << "it tests the package";
    }
    build();
    Process engine({folder / "out/engine", folder / "game.sock"}, environment());
    ASSERT_TRUE(eventually([&] { return fs::exists(folder / "game.sock"); })) << engine.errors();
    client.emplace(Words{folder / "game.sock", "--headless"}, Words(), "attach");
    window = std::to_string(
        std::stol(act({"search", "--sync", "--onlyvisible", "--name", "An engine"})));
    act({"windowfocus", "--sync", window});

    press("actor middle");
    press("engine.Block size");
    act({"type", "48"});
    act({"keydown", "Return"});
    act({"keyup", "Return"});
    EXPECT_EQ(client->number("get middle engine.Block size"), 48);
    client->value("lift left 300");

    ASSERT_TRUE(eventually([&] { return client->number("get middle game.Ball bounces") > 0; }));
    press("game.Ball bounces name", "3");
    press("menu who");
    const double asked = frame();
    press("past frame");
    EXPECT_LE(frame(), asked);
    EXPECT_EQ(client->number("get middle game.Ball speed"), 400) << "the frame of the bounce";

    press("history", "1", 0.005);
    EXPECT_EQ(client->number("get middle engine.Block size"), 24);
    press("Replay");
    EXPECT_TRUE(client->comesToSay("get middle engine.Block size", "48"));

    replaceIn(folder / "my engine/game.cpp", "gravity = 400;", "gravity = 900; bool isNew = true;");
    EXPECT_TRUE(client->comesToSay("get middle game.Ball", R"("gravity":900.0,"isNew":true)"));
    EXPECT_TRUE(client->comesToSay("controls", "game.Ball isNew"));
    EXPECT_EQ(client->number("get middle engine.Block size"), 48);
    engine.interrupt();
    EXPECT_EQ(engine.wait(), 0) << engine.errors();

    Process shipped({folder / "out/shipped"}, environment());
    mustRun({environment().front(), "xdotool", "search", "--sync", "--onlyvisible", "--name",
             "An engine"});
    shipped.interrupt();
    EXPECT_EQ(shipped.wait(), 0) << shipped.errors();
    EXPECT_TRUE(contains(mustRun({"nm", "-C", folder / "out/engine"}), "graft::tools::"));
    EXPECT_FALSE(contains(mustRun({"nm", "-C", folder / "out/shipped"}), "graft::tools::"));
}

}  // namespace
}  // namespace graft::test
