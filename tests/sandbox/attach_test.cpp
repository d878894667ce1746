// `run --listen` and `attach --headless --console`, as two programs.
#include "support/pilot.hpp"
#include "support/raw_end.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace graft::test {
namespace {

class Attach : public testing::Test {
protected:
    Attach() {
        install("witness", folder / "plugins");
        writeText(folder / "scene.json",
                  R"({"actors": [{"name": "hero", "archetype": "w.Dummy"}]})");
    }

    Words listening(const Words& more = {}) const {
        Words words{"run", folder / "plugins", "--scene", folder / "scene.json", "--listen",
                    path,  "--headless"};
        words.insert(words.end(), more.begin(), more.end());
        return words;
    }

    void start(const Words& more = {}) {
        game.emplace(sandbox(listening(more)));
        RawEnd::at(path).ask("count");
    }

    Pilot attach() const { return Pilot({path, "--headless"}, {}, "attach"); }

    static bool framesPass(Pilot& client, int frames) {
        const auto now = [&] { return numberOf(partOf(client.value("clock"), {"frame"})); };
        const double enough = now() + frames;
        return eventually([&] { return now() >= enough; });
    }

    Scratch folder;
    fs::path path = folder / "game.sock";
    std::optional<Process> game;
};

TEST_F(Attach, IsTheConsoleOfAGameThatRunsOnInRealTime) {
    start();
    Pilot client = attach();
    EXPECT_TRUE(framesPass(client, 5));
    client.value("set hero w.Stats hp 4");
    EXPECT_TRUE(framesPass(client, 2));
    client.value("hold true");
    const host::Value change = client.value("who hero w.Stats hp");
    client.value("seek " +
                 std::to_string(static_cast<int>(numberOf(partOf(change, {"frame"}))) - 1));
    EXPECT_EQ(client.number("get hero w.Stats hp"), 10);
    EXPECT_TRUE(contains(client.process().ask("window"), "this run has no window"));
    EXPECT_EQ(client.process().finish(), 0);

    EXPECT_TRUE(contains(attach().json("status"), R"("held":true)")) << "it has left in good order";
}

TEST_F(Attach, PrintsTheEventsOfItsSubscriptionsAndFindsARestartedGame) {
    start();
    Pilot client = attach();
    client.process().write("subscribe get hero w.Stats hp\nset hero w.Stats hp 4\n");
    const auto comesToPrint = [&](std::string_view last) {
        return eventually([&] { return client.process().output().ends_with(last); });
    };
    EXPECT_TRUE(comesToPrint("\"value\":4.0}\n"));

    game->kill();
    game->wait();
    EXPECT_TRUE(eventually([&] { return contains(client.log(), "waiting for it"); }));
    client.process().write("unsubscribe nothing\n");
    start();
    EXPECT_TRUE(eventually([&] { return contains(client.process().output(), "no subscription"); }));
    client.process().write("set hero w.Stats hp 5\n");
    EXPECT_TRUE(comesToPrint("\"value\":5.0}\n"));
}

TEST_F(Attach, ReachesAGameWhoseFramesRunOnlyOnStep) {
    Words words = listening();
    words.erase(words.begin());
    Pilot stepped(words);
    stepped.value("step 3");
    Pilot client = attach();
    EXPECT_EQ(client.number("step"), 4);
    EXPECT_EQ(stepped.number("step"), 5);
}

TEST_F(Attach, AGameKeepsNoHistoryUntilItsFirstClient) {
    Words words = listening();
    words.erase(words.begin());
    Pilot stepped(words);
    stepped.value("step 3");
    EXPECT_TRUE(contains(stepped.process().ask("rewind 1"), "no history is kept"));
    attach().value("step 2");
    EXPECT_TRUE(contains(stepped.json("rewind 2"), R"({"frame":3,)"));
}

TEST_F(Attach, SaysThatThereIsNoGameOrNothingToDo) {
    const std::string outcome = outcomeOf({"attach", path, "--headless", "--console"});
    EXPECT_TRUE(outcome.starts_with("exit 1"));
    EXPECT_TRUE(contains(outcome, "game.sock: no game listens there"));
    EXPECT_TRUE(contains(outcomeOf({"attach", path, "--headless"}), "needs --console"));
}

#ifndef _WIN32

TEST_F(Attach, TheSocketReplacesNoFileAndGoesWithTheGame) {
    writeText(path, "notes");
    EXPECT_TRUE(contains(outcomeOf(listening({"--frames", "1"})), "which is no socket"));
    EXPECT_TRUE(
        contains(outcomeOf({"attach", path, "--headless", "--console"}), "it is no socket"));
    EXPECT_EQ(readText(path), "notes");

    path = folder / "missing/game.sock";
    EXPECT_TRUE(contains(outcomeOf(listening({"--frames", "1"})), "No such file or directory"));

    path = folder / (std::string(150, 'd') + "/game.sock");
    fs::create_directory(path.parent_path());
    start();
    EXPECT_EQ(attach().number("count"), 1);
    game->interrupt();
    EXPECT_EQ(game->wait(), 0);
    EXPECT_FALSE(fs::exists(path));
}

TEST_F(Attach, NoBuildKeepsTheLinkOfADeadGameOpen) {
    fs::create_directory(folder / "src");
    start({"--source", folder / "src", "--build",
           "ls -l /proc/$$/fd/ > '" + utf8Of(folder / "open.txt") + "'"});
    Pilot client = attach();
    client.value("build");
    EXPECT_TRUE(client.comesToSay("builds", "succeeded"));
    EXPECT_TRUE(contains(readText(folder / "open.txt"), "pipe:"));
    EXPECT_FALSE(contains(readText(folder / "open.txt"), "socket:"));
}

TEST_F(Attach, IsOpenToTheSameUserAlone) {
    start();
    EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    if (::geteuid() != 0) {
        GTEST_SKIP() << "only root can play another user";
    }
    // Even where the user has opened the file to all.
    fs::permissions(folder.path(), fs::perms::all);
    fs::permissions(path, fs::perms::all);
    const std::string script =
        "import socket, sys\n"
        "link = socket.socket(socket.AF_UNIX)\n"
        "link.connect(sys.argv[1])\n"
        "try:\n"
        "    link.send(b'count\\n')\n"
        "    print('got', link.recv(99))\n"
        "except ConnectionError:\n"
        "    print('got', b'')\n";
    EXPECT_TRUE(contains(mustRun({"/usr/bin/python3", "-c", script, path}), R"(got b'{"ok":true)"));
    EXPECT_TRUE(contains(
        mustRun({"setpriv", "--reuid", "65534", "/usr/bin/python3", "-I", "-c", script, path}),
        "got b''"));
}

#endif

}  // namespace
}  // namespace graft::test
