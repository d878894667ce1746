// Recordings that are made or replayed under other conditions than usual.
#include "host/save/seal.hpp"
#include "support/shedding_stage.hpp"

#include <graft/host/survey.hpp>

#include <thread>

namespace graft::test {
namespace {

class Replays : public SheddingStage {
protected:
    static constexpr std::size_t firstContent = 28;

    fs::path file() const { return temporaries() / "run"; }

    /// Records `inputs` and a frame.
    void recordWith(const std::function<void()>& inputs) {
        must(world().record(file()));
        inputs();
        step();
        must(world().stopRecording());
        hostLog();
    }

    /// Changes a byte of the recording, and mends the checksum of its chunk.
    void alter(std::size_t place, char letter) const {
        std::string bytes = readText(file());
        bytes.at(place) = letter;
        std::size_t start = firstContent;
        std::uint64_t size = 0;
        for (;; start += size + 16) {
            std::memcpy(&size, &bytes[start - 12], sizeof(size));
            if (place < start + size) {
                break;
            }
        }
        seal(bytes, start, start + size);
        writeText(file(), bytes);
    }

    host::World& replayedElsewhere() {
        host::World& other = *must(runtime().openRecordedWorld(file()));
        EXPECT_FALSE(must(other.replay()).difference);
        EXPECT_FALSE(contains(hostLog(), "could not be repeated"));
        return other;
    }
};

TEST_F(Replays, KeepTheNamesInAnInputThatTheyRepeat) {
    must(world().keepHistory());
    step();
    must(world().remove(named("guard"), "d.Armour"));
    step();
    must(world().rewind(2));
    must(world().replay());
    must(rebuild({"shedding_v2"}));
    must(world().rewind(2));
    must(world().replay());
    EXPECT_TRUE(contains(hostLog(), "repeated: remove: "));
}

TEST_F(Replays, RepeatAPurge) {
    must(rebuild({"shedding_v3"}));
    recordWith([&] { must(world().purge("d.Mote", "tint")); });
    host::World& other = replayedElsewhere();
    EXPECT_EQ(must(other.parked()), must(world().parked()));
    EXPECT_EQ(outcome(other.purge("d.Mote", "tint")), "absent: nothing is parked of d.Mote.tint");
}

TEST_F(Replays, RepeatTheSavingOfASceneButWriteNoFile) {
    const fs::path level = temporaries() / "level.json";
    const std::string text = R"({"actors": [{"name": "guard", "archetype": "d.Guard"}]})";
    writeText(level, "{}");
    must(world().loadScene(level));
    recordWith([&] { must(world().saveScene(utf8Of(level), text, {named("guard")})); });
    fs::remove(level);

    host::World& other = replayedElsewhere();
    EXPECT_EQ(other.hash(), world().hash());
    EXPECT_EQ(host::Survey(other).scenes().at(0).actors, std::vector{named("guard")});
    EXPECT_FALSE(fs::exists(level));
}

TEST_F(Replays, WarnOfAPluginThatTheRecordingDidNotHave) {
    recordWith([] {});
    load({"dial_v1"});
    must(world().openRecording(file()));
    EXPECT_TRUE(contains(
        hostLog(),
        "at frame 1 the recording did not have the plugin dial, so the replay may differ"));
}

TEST_F(Replays, NeedForceAndWarnIfAPluginIsMissing) {
    load({"dial_v1"});
    recordWith([] {});
    must(runtime().unload("dial"));
    const std::string before = saved();
    EXPECT_TRUE(refuses(outcome(world().openRecording(file())), "unknown_plugin",
                        "was recorded with the plugin dial, which is not loaded"));
    EXPECT_EQ(saved(), before);
    must(world().openRecording(file(), host::Force::yes));
    EXPECT_TRUE(contains(hostLog(), "the recording had the plugin dial, which is not loaded"));
}

TEST_F(Replays, AndSavesAreNotTakenForEachOther) {
    recordWith([] {});
    const std::string before = saved();
    EXPECT_TRUE(refuses(outcome(world().open(file())), "bad_value",
                        "it is a recording, which is replayed and not opened"));
    must(world().save(temporaries() / "save"));
    EXPECT_TRUE(refuses(outcome(world().openRecording(temporaries() / "save")), "bad_value",
                        "it is a save, which is opened and not replayed"));
    EXPECT_EQ(saved(), before);
}

TEST_F(Replays, AreRecordedOneAtATimeIntoAFileThatCanBeWritten) {
    EXPECT_TRUE(refuses(outcome(world().record(file() / "nowhere")), "io", "nowhere"));
    recordWith([&] {
        EXPECT_EQ(outcome(world().record(temporaries() / "second")),
                  "wrong_phase: the World is being recorded already");
    });
    EXPECT_FALSE(fs::exists(temporaries() / "second"));
    EXPECT_EQ(replayedElsewhere().hash(), world().hash());
}

TEST_F(Replays, FindNoDifferenceWhenTheGameThreadChanges) {
    must(world().keepHistory({}));
    step(4);
    must(world().rewind(3));
    // After an input, each frame is compared with a second Runtime that repeats the first run.
    must(world().setActive(named("guard"), true));
    must(world().replay(1));
    std::thread([&] {
        must(runtime().adoptThread());
        EXPECT_FALSE(must(world().replay()).difference);
    }).join();
    must(runtime().adoptThread());
}

TEST_F(Replays, NeedCheckpointsThatAreApart) {
    EXPECT_EQ(outcome(world().keepHistory({.interval = 0})),
              "invalid_argument: checkpoints are at least one frame apart");
    EXPECT_EQ(world().history().checkpoints, 0U);
}

TEST_F(Replays, LeaveOutAnInputThatThisHostDoesNotKnow) {
    recordWith([&] { must(world().destroy(named("guard"))); });
    alter(readText(file()).rfind("destroy"), 'b');
    must(world().openRecording(file()));
    must(world().replay());
    EXPECT_TRUE(contains(hostLog(), R"(this host does not know the input "bestroy")"));
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(Replays, NeedARecordingThatBeginsWithAWorld) {
    recordWith([] {});
    alter(firstContent, 'F');
    const std::string before = saved();
    EXPECT_TRUE(
        refuses(outcome(world().openRecording(file())), "damaged", "a part of it is malformed"));
    EXPECT_EQ(saved(), before);
}

}  // namespace
}  // namespace graft::test
