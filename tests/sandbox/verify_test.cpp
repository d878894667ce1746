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

}  // namespace
}  // namespace graft::test
