// What a real window plays.
#include "window/desktop.hpp"
#include "window/media_files.hpp"

#include <algorithm>
#include <cstring>

namespace graft::test {
namespace {

class Hearing : public Desktop {
protected:
    void start(const std::string& actors, const Words& variables = {}) {
        writeText(folder / "scene.json", R"({"actors": [)" + actors + "]}");
        open({folder.path(), "--scene", folder / "scene.json"}, variables);
    }

    std::string audio(std::string_view part) {
        return host::toJson(partOf(game().value("window"), {"media", "audio", part}));
    }

    double frame() { return numberOf(partOf(game().value("clock"), {"frame"})); }

    void awaitFrames(int count) {
        const double enough = frame() + count;
        ASSERT_TRUE(eventually([&] { return frame() >= enough; }));
    }

    void play(const std::string& asset, const std::string& volume = "1") {
        game().value("resource core.Sounds queued {\"" + asset + "\": " + volume + "}");
        awaitFrames(2);
    }

    bool comesToLog(std::string_view part) {
        return eventually([&] { return game().log().find(part) != std::string::npos; });
    }

    Scratch folder;
};

TEST_F(Hearing, WithNoDeviceItSaysSoOnceAndPlaysOn) {
    start(R"({"components": {"core.Music": {"file": "a.wav"}}})", {"SDL_AUDIODRIVER=none"});
    play("a.wav");
    const std::string log = game().log();
    EXPECT_TRUE(contains(log, "playing without sound, since"));
    EXPECT_EQ(log.find("without sound"), log.rfind("without sound"));
}

#if GRAFT_HAS_SOUND

TEST_F(Hearing, ASoundReachesTheDeviceAtItsVolume) {
    writeText(folder / "a.wav", wavOf(0.2, 0.5));
    start(R"({"components": {"core.Transform": {}}})",
          {"SDL_AUDIODRIVER=disk", "SDL_DISKAUDIOFILE=" + utf8Of(folder / "heard")});
    play("a.wav", "0.5");
    EXPECT_TRUE(eventually([&] {
        const std::string bytes = readText(folder / "heard");
        std::vector<std::int16_t> samples(bytes.size() / 2 + 1);
        std::memcpy(samples.data(), bytes.data(), bytes.size());
        return std::ranges::count_if(
                   samples, [](int level) { return std::abs(level - 8100) < 200; }) > 10000;
    }));
}

TEST_F(Hearing, OnlyFramesThatArePlayedLiveAreHeard) {
    writeText(folder / "a.wav", wavOf(20));
    writeText(folder / "tune.ogg", silentOgg());
    start(R"({"components": {"core.Music": {"file": "tune.ogg"}}})");
    play("a.wav");
    EXPECT_EQ(audio("soundsStarted") + audio("music"), R"(1"tune.ogg")");

    game().value("hold true");
    EXPECT_TRUE(game().comesToSay("window", R"("soundsPlaying":0,"music":null)"));
    game().value(R"(resource core.Sounds queued {"a.wav": 1})");
    game().value("step 10");
    const double end = frame();
    game().value("rewind " + std::to_string(static_cast<int>(end)));
    game().value("hold false");
    ASSERT_TRUE(eventually([&] {
        EXPECT_EQ(audio("music"), "null");
        return frame() == end;
    }));
    EXPECT_EQ(audio("soundsStarted"), "1");

    game().value("hold false");
    play("tune.ogg");
    EXPECT_EQ(audio("soundsStarted") + audio("music") + audio("musicStarted"), R"(2"tune.ogg"1)");

    game().value("stop");
    game().value("hold false");
    play("a.wav");
    EXPECT_EQ(audio("soundsStarted") + audio("music"), "2null");
}

TEST_F(Hearing, MusicGoesOnIntoALevelThatHasTheSameFileAndEndsWithItsActor) {
    writeText(folder / "a.wav", wavOf(1));
    writeText(folder / "b.wav", wavOf(1));
    writeText(
        folder / "next.json",
        R"({"actors": [{"name": "next", "components": {"core.Music": {"file": "a.wav", "volume": 0.5}}},
                  {"name": "boss", "active": false,
                   "components": {"core.Music": {"file": "b.wav", "priority": 1}}}]})");
    start(R"({"name": "first", "components": {"core.Music": {"file": "a.wav"}}})");
    game().value("loadscene " + host::toJson(utf8Of(folder / "next.json")));
    game().value("destroy first");
    EXPECT_TRUE(
        game().comesToSay("window", R"("music":"a.wav","musicVolume":64,"musicStarted":1)"));
    game().value("active boss true");
    EXPECT_TRUE(game().comesToSay("window", R"("music":"b.wav")"));
    game().value("destroy next");
    game().value("destroy boss");
    EXPECT_TRUE(game().comesToSay("window", R"("music":null)"));
}

TEST_F(Hearing, ASavedFileIsReloadedAndABadOneIsLoggedWithItsCause) {
    writeText(folder / "tune", wavOf(1));
    writeText(folder / "long.wav", wavOf(31));
    writeText(folder / "half.wav", wavOf(1).substr(0, 4000));
    writeText(folder / "text.wav", "hello");
    writeText(folder / "good.wav", wavOf(0.1));
    start(R"({"components": {"core.Music": {"file": "tune"}}})");
    writeText(folder / "tune", silentOgg().substr(0, silentOgg().size() - 9));
    EXPECT_TRUE(
        comesToLog("the music tune cannot be used: the file is cut short. The old one stays"));
    EXPECT_EQ(audio("music") + audio("musicStarted"), R"("tune"1)");
    writeText(folder / "tune", silentOgg());
    EXPECT_TRUE(game().comesToSay("window", R"("musicStarted":2)"));

    game().value(
        R"(resource core.Sounds queued {"long.wav": 1, "half.wav": 1, "text.wav": 1, "good.wav": 1})");
    EXPECT_TRUE(comesToLog("long.wav cannot be used: it lasts more than 30 seconds"));
    EXPECT_TRUE(comesToLog("half.wav cannot be used: the file is cut short"));
    EXPECT_TRUE(comesToLog("text.wav cannot be used: it is no WAV or Ogg file"));
    EXPECT_EQ(audio("sounds"), R"(["good.wav"])");
    game().value("step 3600");
    EXPECT_TRUE(game().comesToSay("window", R"("sounds":[])"));
}

#endif

}  // namespace
}  // namespace graft::test
