// What the scenes in a recording can make a replay do.
#include "host/save/seal.hpp"
#include "support/stage.hpp"

#include <graft/host/survey.hpp>

namespace graft::test {
namespace {

class RecordedScenes : public Stage {
protected:
    fs::path file() const { return directory() / "run"; }
    /// A World of another Runtime, so that the replay knows only what the file tells it.
    host::World& original() const { return *original_; }

    /// Records an edit that adds "b" to a scene of "a", and then puts `forged` in the file as the
    /// text from before the edit.
    void recordEditOf(const std::string& forged) {
        std::string text = R"({"actors":[{"name":"a"}]})";
        text.resize(forged.size(), ' ');
        must(original().loadSceneText(text, "level"));
        must(original().record(file()));
        must(original().step(1));
        must(original().reloadSceneText(R"({"actors": [{"name": "a"}, {"name": "b"}]})", "level"));
        must(original().stopRecording());

        std::string bytes = readText(file());
        bytes.replace(bytes.find(text), text.size(), forged);
        writeText(file(), resealed(bytes));
    }

    void replay() {
        must(world().openRecording(file()));
        must(world().replay());
    }

private:
    /// After the header come chunks: a size and a content, each with its checksum.
    static std::string resealed(std::string bytes) {
        constexpr std::size_t header = 16;
        constexpr std::size_t checksum = 4;
        std::uint64_t size = 0;
        for (std::size_t at = header; at < bytes.size(); at += size + checksum) {
            std::memcpy(&size, &bytes[at], sizeof(size));
            at += sizeof(size) + checksum;
            seal(bytes, at, at + size);
        }
        return bytes;
    }

    host::Runtime elsewhere_{{.log = [](const host::LogEntry&) {}}};
    host::World* original_ = &elsewhere_.createWorld();
};

TEST_F(RecordedScenes, AnEditIsLeftOutIfTheOldTextDoesNotMatchTheActors) {
    recordEditOf(R"({"actors": [{"name": "a"}, {"name": "b"}, {"name": "c"}]})");
    replay();
    EXPECT_TRUE(
        contains(hostLog(), "level: its text does not have an entry for each of its actors"));
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(RecordedScenes, AChainOfPrefabsInTheOldTextMayBeLongerThanAnyStack) {
    std::string text = R"({"actors": [{"name": "a", "archetype": "0"}], "prefabs": {)";
    constexpr int links = 100'000;
    for (int link = 0; link < links; ++link) {
        text += '"' + std::to_string(link) + R"(": {"archetype": ")";
        text += std::to_string(link + 1) + R"("},)";
    }
    recordEditOf(text + '"' + std::to_string(links) + R"(": {}}})");
    replay();
    EXPECT_TRUE(world().find("b"));
}

TEST_F(RecordedScenes, LeadToNoFileOrFolderOfThisDisk) {
    const fs::path level = directory() / "level/scene.json";
    writeText(level, R"({"actors": [{"name": "a"}]})");
    writeText(directory() / "level/beside.txt", "text");
    must(original().record(file()));
    must(original().loadScene(level));
    must(original().step(1));
    must(original().stopRecording());

    replay();
    EXPECT_EQ(world().count(), 1U);
    const host::Survey::SceneInfo replayed = host::Survey(world()).scenes().at(0);
    EXPECT_EQ(replayed.file, fs::path());
    EXPECT_TRUE(contains(outcome(world().saveScene(replayed.source, "{}", {})),
                         "is not loaded from a file"));
    std::string_view text;
    EXPECT_EQ(outcome(original().view().asset("beside.txt").readText(text)), "ok");
    EXPECT_TRUE(
        contains(outcome(world().view().asset("beside.txt").readText(text)), "there is no asset"));
}

}  // namespace
}  // namespace graft::test
