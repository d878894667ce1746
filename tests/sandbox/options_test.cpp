// That the options of `run` and the keys of graft.json have their effects.
#include "support/pilot.hpp"

namespace graft::test {
namespace {

class RunOptions : public testing::Test {
protected:
    RunOptions() { install("flock_v1", plugins()); }

    fs::path plugins() const { return project_ / "plugins"; }

    std::string outcomeWith(const std::string& config) const {
        writeText(project_ / "graft.json", config);
        return outcomeOf({"run", "--config", project_ / "graft.json", "--frames", "1"});
    }

private:
    Scratch project_;
};

#ifndef _WIN32
TEST_F(RunOptions, WorkersAreThatManyThreads) {
    const auto threadsWith = [&](const char* workers) {
        Pilot game({plugins(), "--no-watch", "--workers", workers});
        for (int i = 0; i < 50; ++i) {
            game.value("spawn k.Bird");
        }
        game.value("step");
        return std::distance(fs::directory_iterator(game.process().folder() / "task"), {});
    };
    EXPECT_EQ(threadsWith("5") - threadsWith("2"), 3);
}
#endif

TEST_F(RunOptions, NoWatchLeavesNewBuildsUntilAReloadIsAskedFor) {
    Pilot unwatched({plugins(), "--no-watch"});
    Pilot watched({plugins()});
    const auto generationOf = [](Pilot& game) {
        game.value("step");
        return numberOf(
            partOf(game.value("plugins").as<host::Value::List>()->at(0), {"generation"}));
    };
    ASSERT_EQ(generationOf(unwatched) + generationOf(watched), 2);

    // A watcher would have had the first of these long before the other run has the last.
    int generation = 1;
    for (const char* build : {"flock_v2", "flock_v1", "flock_v2"}) {
        install(build, plugins());
        ++generation;
        ASSERT_TRUE(eventually([&] { return generationOf(watched) == generation; }));
        EXPECT_EQ(generationOf(unwatched), 1);
    }
    unwatched.value("reload");
    EXPECT_EQ(generationOf(unwatched), 2);
}

TEST_F(RunOptions, ThoseThatTuneTheHistoryNeedNotComeWithHistory) {
    const std::string text = outcomeOf(
        {"run", plugins(), "--frames", "1", "--checkpoint-every", "10", "--history-memory", "8"});
    EXPECT_TRUE(contains(text, "exit 0\n"));
}

TEST_F(RunOptions, AConfigMayStateItsVersion) {
    EXPECT_TRUE(contains(outcomeWith(R"({"version": 1, "plugins": "plugins"})"), "exit 0\n"));
    EXPECT_TRUE(contains(outcomeWith(R"({"novel": 1, "version": 2, "plugins": "plugins"})"),
                         "graft.json: version: this sandbox reads version 1, not 2"));
}

TEST_F(RunOptions, AConfigHasALimitedSize) {
    std::string config = R"({"plugins": "plugins"})";
    config.resize(std::size_t{1} << 20U, ' ');
    EXPECT_TRUE(contains(outcomeWith(config), "exit 0\n"));
    EXPECT_TRUE(
        contains(outcomeWith(config + " "), "graft.json: it is larger than the limit of 1 MiB"));
}

}  // namespace
}  // namespace graft::test
