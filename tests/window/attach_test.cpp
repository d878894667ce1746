// A real window, attached to a headless game in another process.
#include "window/desktop.hpp"

#include <csignal>

namespace graft::test {
namespace {

class AttachedWindow : public Desktop {
protected:
    void serve(const std::string& actors) {
        install("witness", folder / "plugins");
        writeText(folder / "scene.json", R"({"actors": [)" + actors + "]}");
        server.emplace(sandbox({"run", folder / "plugins", "--scene", folder / "scene.json",
                                "--headless", "--listen", path}));
    }

    /// The game's answers take their time.
    void await(const std::string& control) {
        ASSERT_TRUE(eventually([&] { return shows(control); })) << control;
    }

    void awaitAndClick(const std::string& control) {
        await(control);
        click(control);
    }

    double frame() { return numberOf(partOf(game().value("status"), {"frame"})); }

    Scratch folder;
    fs::path path = folder / "game.sock";
    std::optional<Process> server;
};

constexpr const char* heroWithShape =
    R"({"name": "hero", "components": {"w.Stats": {}, "core.Transform": {}, "core.Shape": {}}})";

TEST_F(AttachedWindow, EditsAFieldRewindsIsKilledAndAttachesAgain) {
    serve(heroWithShape);
    attach(path);
    awaitAndClick("actor hero");
    await("w.Stats hp");
    const double unedited = frame();
    type("w.Stats hp", "2.5");
    EXPECT_TRUE(game().comesToSay("get hero w.Stats hp", "2.5"));

    moveTo(placeOn("history", 0.01));
    xdotool({"click", "1"});
    EXPECT_TRUE(game().comesToSay("get hero w.Stats hp", "10.0"));
    const double rewound = frame();
    EXPECT_LT(rewound, unedited);

    game().process().kill();
    EXPECT_TRUE(eventually([&] { return contains(server->errors(), "so it runs on"); }));
    attach(path);
    EXPECT_TRUE(game().comesToSay("get hero w.Stats hp", "2.5"))
        << "the game has replayed the edit";
    awaitAndClick("actor hero");
    await("w.Stats hp");
    type("w.Stats hp", "6");
    EXPECT_TRUE(game().comesToSay("get hero w.Stats hp", "6.0"));
    askToClose();
    EXPECT_EQ(game().process().wait(), 0);
    EXPECT_EQ(Pilot({path, "--headless"}, {}, "attach").number("get hero w.Stats hp"), 6);
}

TEST_F(AttachedWindow, WaitsForTheGameAndFindsItsSelectionAgainAfterARestart) {
    attach(path);
    EXPECT_TRUE(game().comesToSay("window", "no game listens there"));
    serve(heroWithShape);
    await("actor hero");
    game().value("show plugins");
    await("reload witness");

    moveTo(placeOf(0, 0));
    xdotool({"click", "1"});
    EXPECT_TRUE(game().comesToSay("window", R"("selected":"#0:1")"));
    awaitAndClick("Pause");
    await("grid");
    drag(placeOf(0, 0), placeOf(3, 2));
    EXPECT_TRUE(game().comesToSay("get hero core.Transform position", R"({"x":3.0,"y":2.0,)"));

    server->signal(SIGSTOP);
    EXPECT_TRUE(game().comesToSay("window", "does not answer"));
    server.reset();
    EXPECT_TRUE(game().comesToSay("window", "no game listens there"));
    serve(std::string(R"({"name": "another"}, )") + heroWithShape);
    EXPECT_TRUE(game().comesToSay("window", R"("selected":"#1:1")"));
    EXPECT_FALSE(contains(game().json("window"), "Waiting: "));
}

TEST_F(AttachedWindow, DrawsTheGameIntoAFileWithNoDisplayButNotOverItsImage) {
    writeText(folder / "hero.png", "the artist's");
    serve(std::string(heroWithShape) +
          R"(, {"components": {"core.Transform": {"position": {"x": 99}},
                                                          "core.Sprite": {"image": "hero.png"}}})");
    Pilot client({path, "--screenshot", folder / "a.png"}, {"DISPLAY=", "WAYLAND_DISPLAY="},
                 "attach");
    client.value("select hero");
    EXPECT_TRUE(contains(client.json("window"), "w.Stats hp"));
    EXPECT_TRUE(
        contains(client.process().ask("screenshot " + host::toJson(utf8Of(folder / "hero.png"))),
                 R"("ok":false)"));
    EXPECT_EQ(client.process().finish(), 0);
    EXPECT_EQ(readText(folder / "hero.png"), "the artist's");
    EXPECT_TRUE(readText(folder / "a.png").starts_with("\x89PNG"));
}

TEST_F(AttachedWindow, PagesThroughManyActors) {
    const int count = isShortRun ? 10'000 : 100'000;
    std::string actors;
    for (int i = 1; i < count; ++i) {
        actors += "{},";
    }
    serve(actors + R"({"name": "Needle", "archetype": "w.Dummy"})");
    attach(path);
    EXPECT_TRUE(game().comesToSay("window", R"("listed":)" + std::to_string(count)));
    game().value("select Needle");
    await("actor Needle");
    await("w.Stats hp");
    EXPECT_LT(partOf(game().value("window"), {"controls"}).as<host::Value::Object>()->size(), 99U);
}

}  // namespace
}  // namespace graft::test
