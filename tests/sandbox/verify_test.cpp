// Which reload `verify` blames.
#include "support/checks.hpp"
#include "support/process.hpp"

namespace graft::test {
namespace {

std::string verdictOn(std::initializer_list<const char*> fixtures, Words options = {}) {
    const Scratch folder;
    for (const char* name : fixtures) {
        install(name, folder.path());
    }
    options.insert(options.begin(), {"verify", folder.path(), "--frames", "20"});
    return outcomeOf(std::move(options));
}

TEST(Verify, NamesThePluginThatLosesStateAndNoOther) {
    const std::string log = verdictOn({"hoarder_v1", "saga_v1"}, {"--restore"});
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(log, "then 0\n  the cause: reloading hoarder alone"));
    EXPECT_FALSE(contains(log, "saga"));
}

TEST(Verify, FindsWhatAReloadOfAllPluginsHides) {
    const std::string log = verdictOn({"leader", "follower"});
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(log, "pair.Gap.frames: 0, then -1\n  the cause: reloading leader alone"));
    EXPECT_TRUE(contains(log, "pair.Gap.frames: 0, then 1\n  the cause: reloading follower alone"));
}

TEST(Verify, BlamesNoPluginForWhatARestoreChanges) {
    const std::string log = verdictOn({"hoarder_v3", "saga_v1"}, {"--restore"});
    EXPECT_TRUE(contains(log, "the cause: saving and opening the World"));
    EXPECT_FALSE(contains(log, "alone"));
}

TEST(Verify, BlamesNoPluginForAGameThatDiffersFromItself) {
    const std::string log = verdictOn({"leader", "wanderer"});
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(log, "two runs differ before any reload, in frame 1"));
    EXPECT_FALSE(contains(log, "the cause"));
}

std::string verdictOnShuffling(const std::string& actors) {
    const Scratch folder;
    writeText(folder / "scene.json", R"({"actors": [)" + actors + "]}");
    return verdictOn({"brawl_v1", "saga_v1"}, {"--shuffle", "--scene", folder / "scene.json"});
}

TEST(Verify, ShuffleNamesTheFieldThatDependsOnTheOrderOfActors) {
    const std::string log = verdictOnShuffling(
        R"({"name": "ann", "components": {"b.Walker": {}}},
           {"name": "bob", "components": {"b.Walker": {"leader": "ann"}}})");
    EXPECT_TRUE(contains(log, "exit 1"));
    EXPECT_TRUE(contains(
        log, "is not promised changes the game in frame 1: actor bob, b.Walker.gap: 0, then -1"));
    EXPECT_TRUE(contains(verdictOnShuffling(R"({"archetype": "g.Hero"}, {"archetype": "g.Hero"})"),
                         "g.Walker.luck"))
        << "both draw from one sequence";
}

TEST(Verify, ShufflePassesOverWhichNewActorGetsWhichHandle) {
    const std::string log = verdictOnShuffling(
        R"({"components": {"b.Nest": {"size": 1}}}, {"components": {"b.Nest": {"size": 2}}},
           {"components": {"b.Nest": {"size": 3}, "g.Bag": {"items": ["egg"]}}},
           {"components": {"g.Bag": {"items": ["a text that is too long for a small buffer"]}}})");
    EXPECT_TRUE(contains(log, "exit 0"));
    EXPECT_TRUE(contains(log, "shuffling changes nothing in 20 frames"));
}

}  // namespace
}  // namespace graft::test
