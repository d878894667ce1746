// Saves, recordings, history and `verify`, through the real executable.
#include "support/checks.hpp"
#include "support/process.hpp"

#include <graft/host/json.hpp>

#include <thread>

namespace graft::test {
namespace {

class SavedRun : public testing::Test {
protected:
    SavedRun() {
        install("saga_v1", plugins());
        writeText(file("scene.json"), R"({"actors": [{"name": "hero", "archetype": "g.Hero"}]})");
    }

    fs::path file(const std::string& name) const { return scratch_ / name; }
    fs::path plugins() const { return file("plugins"); }

    Words run(Words options) const {
        options.insert(options.begin(),
                       {"run", plugins(), "--scene", file("scene.json"), "--headless"});
        return options;
    }

    static std::string quoted(const fs::path& path) { return host::toJson(utf8Of(path)); }

    /// The last reply to the commands.
    static std::string lastReply(Words arguments, const std::string& commands) {
        arguments.emplace_back("--console");
        Process game(sandbox(std::move(arguments)));
        game.write(commands);
        EXPECT_EQ(game.finish(), 0) << game.errors();
        const std::string output = game.output();
        return output.substr(output.rfind('\n', output.size() - 2) + 1);
    }

    std::size_t countFiles() const {
        return static_cast<std::size_t>(std::distance(fs::directory_iterator(scratch_.path()), {}));
    }

private:
    Scratch scratch_;
};

TEST_F(SavedRun, GoesOnInANewProcessAsIfItHadNeverStopped) {
    install("steady", plugins());
    writeText(file("scene.json"),
              R"({"actors": [{"archetype": "g.Hero"}, {"archetype": "s.Turret"},
                  {"components": {"core.Transform": {}, "spatial.SpatialIndexed": {},
                      "animation.Animator": {"clip": "sway.json", "repeat": "backAndForth"}}}]})");
    writeText(file("plugins/sway.json"), R"({"tracks": [
        {"component": "core.Transform", "field": "position.x", "keys": [[0, 0], [0.7, 9]]}]})");
    const Words game{"run", plugins(), "--seed", "9"};
    const auto with = [&](Words options) {
        options.insert(options.begin(), game.begin(), game.end());
        return options;
    };
    const Words fresh = with({"--scene", file("scene.json")});
    const std::string unbroken = lastReply(fresh, "step 1100\nhash\n");
    EXPECT_TRUE(contains(unbroken, R"({"ok":true,"value":")"));
    for (const fs::path& save : {file("игра 1.json"), file("игра 1.snap")}) {
        lastReply(fresh, "step 100\nsave " + quoted(save) + "\n");
        EXPECT_EQ(lastReply(with({"--open", save}), "step 1000\nhash\n"), unbroken);

        const fs::path again = file("again" + utf8Of(save.extension()));
        EXPECT_TRUE(contains(lastReply(with({"--open", save, "--save", again}),
                                       "reload saga steady core spatial animation\n"),
                             R"("outcome":"applied")"));
        EXPECT_EQ(readText(again), readText(save));
    }
    EXPECT_EQ(readText(file("again.json")).front(), '{');
    EXPECT_EQ(readText(file("again.snap")).front(), '\x89');
}

TEST_F(SavedRun, IsOpenedWithoutTheHooksOfANewGameAndCountsFramesFromThere) {
    mustRun(sandbox(run({"--frames", "10", "--save", file("a.json")})));
    const std::string log =
        outcomeOf(run({"--open", file("a.json"), "--frames", "5", "--save", file("b.json")}));
    EXPECT_TRUE(contains(log, "hero: onReloaded"));
    EXPECT_FALSE(contains(log, "onFirstLoad"));
    EXPECT_FALSE(contains(log, "hero: start"));
    EXPECT_TRUE(contains(readText(file("b.json")), R"("x":15,)"));
}

TEST_F(SavedRun, FailsAtTheStartOrTheEndWithTheFileAndTheCause) {
    EXPECT_TRUE(contains(outcomeOf(run({"--open", file("none")})), "exit 1"));
    EXPECT_TRUE(contains(outcomeOf(run({"--open", file("scene.json")})), "it is not a save"));
    EXPECT_TRUE(
        contains(outcomeOf(run({"--replay", file("scene.json")})), "it is not a recording"));
    const std::string log = outcomeOf(run({"--frames", "1", "--save", file("no/folder")}));
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(log, utf8Of(file("no/folder")) + ": No such file or directory"));
    EXPECT_TRUE(contains(lastReply(run({}), "save " + quoted(plugins()) + "\n"),
                         "it is not a regular file"));
    EXPECT_TRUE(contains(outcomeOf(run({"--open", "a", "--replay", "b"})), "exit 2"));
}

#ifndef _WIN32
TEST_F(SavedRun, AFullDiskLeavesThePreviousSaveWhole) {
    writeText(file("save.json"), "the previous one");
    const std::size_t files = countFiles();
    // The limit holds for the private copy of the plugin too, so the save has to be larger.
    const std::string entry = R"({"name": ")" + std::string(5'000'000, 'a') + R"("},)";
    writeText(file("scene.json"), R"({"actors": [)" + entry + entry + entry + entry + "]}");
    Words command = sandbox(run({"--frames", "1", "--save", file("save.json")}));
    command.insert(command.begin(), {"/bin/sh", "-c", "ulimit -f 18000; exec \"$@\"", "sh"});
    Process game(command);
    EXPECT_EQ(game.finish(), 1);
    EXPECT_TRUE(contains(game.errors(), "save.json: File too large"));
    EXPECT_EQ(readText(file("save.json")), "the previous one");
    EXPECT_EQ(countFiles(), files);
}
#endif

TEST_F(SavedRun, AKillLeavesAWholeSave) {
    writeText(file("scene.json"),
              R"({"actors": [{"name": ")" + std::string(4'000'000, 'a') + R"("}]})");
    const std::string save = "save " + quoted(file("save"));
    for (int trial = 0; trial < 8; ++trial) {
        Process game(sandbox(run({"--console"})));
        game.ask(save);
        const std::string whole = readText(file("save"));
        for (int i = 0; i < 100; ++i) {
            game.write(save + "\n");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(3 + 7 * trial));
        game.kill();
        EXPECT_EQ(game.wait(), Process::killed);
        EXPECT_TRUE(readText(file("save")) == whole);
    }
}

#ifndef _WIN32
TEST_F(SavedRun, ASaveKeepsTheLinkAndThePermissionsOfItsFile) {
    writeText(file("real.json"), "old");
    fs::permissions(file("real.json"), fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("real.json", file("link.json"));
    mustRun(sandbox(run({"--frames", "1", "--save", file("link.json")})));
    EXPECT_TRUE(fs::is_symlink(file("link.json")));
    EXPECT_TRUE(contains(readText(file("real.json")), "graft.save"));
    EXPECT_EQ(fs::status(file("real.json")).permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
}
#endif

TEST_F(SavedRun, CheckSaysWhatOpeningItWithAnotherBuildWouldDo) {
    install("kinds_v1", plugins());
    lastReply(run({"--save", file("save")}),
              "spawn k.Thing thing\nset thing k.Everything small 1000\n");
    const std::string fine = outcomeOf({"check", file("save"), fixture("saga_v2")});
    EXPECT_TRUE(contains(fine, "exit 0"));
    EXPECT_TRUE(
        contains(fine, "g.Walker migrated (strides added, x converted from int32 to int64)"));
    const std::string lossy = outcomeOf({"check", file("save"), fixture("kinds_v3")});
    EXPECT_TRUE(contains(lossy, "exit 1"));
    EXPECT_TRUE(contains(lossy, "actor thing: k.Everything.small: 1000 does not fit"));
}

TEST_F(SavedRun, ARecordingReproducesItInAnotherProcess) {
    const std::string hash = lastReply(
        run({"--record", file("run"), "--save", file("first.json"), "--dt", "0.25", "--seed", "4"}),
        "pool g.Hero 2\nstep 3\nacquire g.Hero twin\nsend twin g.Gift {\"item\":\"ring\"}\nstep "
        "200\n"
        "clone twin\ndetail hero 2\nresource g.Pad dx -2\npause true\nstep 2\npause false\nstep 9\n"
        "destroy twin\nhash\n");
    EXPECT_EQ(lastReply({"run", plugins(), "--replay", file("run")}, "step 214\nhash\n"), hash);
    mustRun(sandbox(run({"--replay", file("run"), "--save", file("second.json")})));
    EXPECT_EQ(readText(file("second.json")), readText(file("first.json")));
}

TEST_F(SavedRun, AReplayFailsWhereTheGameDiffersFromItsRecording) {
    mustRun(sandbox(run({"--frames", "150", "--record", file("run")})));
    install("saga_v2", plugins());
    const std::string log = outcomeOf(run({"--replay", file("run")}));
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(log, "150: actor hero, g.Walker.hurt: true, then false"));
}

TEST_F(SavedRun, AReplayIsComparedBeforeItJumps) {
    for (const char* jump : {"reload saga\n", "rewind 140\n"}) {
        install("saga_v1", plugins());
        lastReply(run({"--record", file("run"), "--history", "200"}),
                  std::string("step 151\n") + jump);
        EXPECT_TRUE(contains(outcomeOf(run({"--replay", file("run")})), "exit 0"));
        install("saga_v2", plugins());
        EXPECT_TRUE(
            contains(outcomeOf(run({"--replay", file("run")})), "g.Walker.hurt: true, then false"));
    }
}

TEST_F(SavedRun, AReplayResumesWhatItsRecordingResumedAndSaysWhatItCannotRepeat) {
    const std::string hash =
        lastReply(run({"--record", file("run"), "--on-fault", "pause"}),
                  "step 3\nsend hero g.Bomb\nstep 3\nresume saga\nstep 4\nhash\n");
    EXPECT_EQ(lastReply(run({"--replay", file("run"), "--on-fault", "pause"}), "step 10\nhash\n"),
              hash);
    EXPECT_TRUE(
        contains(outcomeOf(run({"--replay", file("run")})), "the recording paused on a fault"));

    fs::remove(plugins() / "saga" GRAFT_SUFFIX);
    const std::string log = outcomeOf({"run", plugins(), "--replay", file("run")});
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(log, "was recorded with the plugin saga, which is not loaded"));
}

TEST_F(SavedRun, ARecordingOutlastsAKillButNotDamage) {
    Process game(sandbox(run({"--console", "--record", file("run")})));
    game.ask("step 25");
    const std::string hash = game.ask("hash");
    game.kill();
    game.wait();
    EXPECT_TRUE(contains(outcomeOf(run({"--replay", file("run")})),
                         "was not finished; it ends at frame 25"));
    EXPECT_TRUE(contains(lastReply(run({"--replay", file("run")}), "replay\nhash\n"), hash));

    std::string bytes = readText(file("run"));
    bytes[bytes.size() - 6] ^= 1;
    writeText(file("run"), bytes);
    EXPECT_TRUE(contains(outcomeOf(run({"--replay", file("run")})), "run: it is damaged"));
}

TEST_F(SavedRun, GoesBackLoadsTheFixAndReplays) {
    Process game(sandbox(run({"--console", "--no-watch", "--history", "300"})));
    game.ask("step 100");
    const std::string hash = game.ask("hash");
    game.ask("step 100");
    EXPECT_EQ(
        game.ask("rewind 100"),
        R"({"ok":true,"value":{"frame":100,"replayed":100,"codeChanged":false,"approximate":false}})");
    EXPECT_EQ(game.ask("hash"), hash);
    install("saga_v2", plugins());
    game.ask("reload");
    EXPECT_EQ(
        game.ask("replay"),
        R"({"ok":true,"value":{"frame":200,"difference":{"frame":150,"equalAt":149,"actor":"hero",)"
        R"("type":"g.Walker","field":"hurt","first":true,"second":false}}})");
    EXPECT_TRUE(
        contains(game.ask("rewind 150"), "the code has changed; this frame was reached by replay"));
    EXPECT_TRUE(contains(game.ask("history"), R"("oldest":0,"frame":50,"newest":200)"));
    EXPECT_TRUE(contains(lastReply(run({}), "step\nrewind 1\n"), "--history"));
}

TEST_F(SavedRun, StepsAlongWhatWasRewoundUntilSomethingIsEdited) {
    const std::string past = "step 2\nresource g.Pad dx 10\nstep 2\nrewind 3\n";
    const std::string x = "step 3\nget hero g.Walker x\n";
    EXPECT_TRUE(contains(lastReply(run({"--history", "9"}), past + x), ":22}"));
    EXPECT_TRUE(contains(lastReply(run({"--history", "9"}), past + "spawn g.Hero\n" + x), ":4}"));
}

TEST_F(SavedRun, PlayIsAnotherWorldAndStopComesBackToEdit) {
    Process game(sandbox(run({"--console"})));
    const std::string edit = game.ask("hash");
    EXPECT_TRUE(contains(game.ask("stop"), "this is Edit"));
    game.ask("play");
    EXPECT_TRUE(contains(game.ask("play"), "this is Play already"));
    game.ask("step 5");
    game.ask("destroy hero");
    EXPECT_NE(game.ask("hash"), edit);
    game.ask("stop");
    EXPECT_EQ(game.ask("hash"), edit);

    lastReply(run({"--save", file("edit.json")}), "play\nstep 5\n");
    EXPECT_TRUE(contains(readText(file("edit.json")), R"("frame":0,)"));
}

TEST_F(SavedRun, VerifyCatchesACountInAStatic) {
    install("hoarder_v1", plugins());
    const std::string log = outcomeOf({"verify", plugins(), "--scene", file("scene.json")});
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(
        log, "reloading changes the game in frame 5: actor director, h.Waves.wave: 1, then 0"));
}

TEST_F(SavedRun, VerifyWithRestoreCatchesTheCapacityOfAVector) {
    install("hoarder_v3", plugins());
    EXPECT_TRUE(contains(outcomeOf({"verify", plugins(), "--frames", "20"}), "exit 0"));
    EXPECT_TRUE(contains(outcomeOf({"verify", plugins(), "--frames", "20", "--restore"}),
                         "actor director, h.Waves.wave"));
}

TEST_F(SavedRun, VerifyLeavesAnInexactPluginLoaded) {
    install("hoarder_v2", plugins());
    const std::string log = outcomeOf({"verify", plugins(), "--frames", "12"});
    EXPECT_TRUE(contains(log, "exit 0"));
    EXPECT_TRUE(contains(log, "left loaded, because it is inexact: hoarder"));
    EXPECT_TRUE(contains(outcomeOf({"inspect", fixture("hoarder_v2")}), "is inexact"));
}

TEST_F(SavedRun, VerifyFailsWhereItCannotRunTheGame) {
    EXPECT_TRUE(contains(outcomeOf({"verify", plugins(), "--scene", file("none.json")}), "exit 1"));
    fs::create_directory(file("empty"));
    EXPECT_TRUE(
        contains(outcomeOf({"verify", file("empty")}), "cannot verify: there are no plugins"));
}

}  // namespace
}  // namespace graft::test
