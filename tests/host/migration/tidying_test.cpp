// Renames and moves as the SDK declares them, for all that holds values.
#include "support/stage.hpp"

namespace graft::test {
namespace {

class Tidying : public Stage {
protected:
    Tidying() { load({"tidied_v1"}); }

    void build(std::string_view script) {
        install("tidied_v2", directory(), script);
        must(runtime().reload());
    }

    std::string knight(GraftActor actor) const {
        return get(actor, "y.Body") + get(actor, "y.Guard");
    }

    /// A timer runs, a message and a broadcast are queued, and the swarm has rows.
    GraftActor busyMiser() {
        const GraftActor miser = spawn("y.Miser");
        step();
        must(world().send(miser, "y.Gold", must(host::parseJson(R"({"coins": 20})"))));
        must(world().emit("y.Gold", must(host::parseJson(R"({"coins": 3})"))));
        return miser;
    }

    static constexpr std::string_view level =
        R"({"prefabs": {"Captain": {"archetype": "y.Knight", "components":
               {"y.Body": {"mood": "angry", "speed": 7, "armor": 8}}}},
            "actors": [{"name": "own", "archetype": "y.Knight", "components":
               {"y.Body": {"mood": "angry", "speed": 7, "armor": 8}}}]})";
    static constexpr std::string_view tidy =
        R"({"mood":"mad","stats":{"speed":7,"reach":2}}{"level":8})";
};

TEST_F(Tidying, OneBuildLateReclaimsTimersMessagesSubscriptionsAndSwarmRows) {
    const GraftActor miser = busyMiser();
    build("silent");
    step(60);
    EXPECT_EQ(get(miser, "y.Purse"), R"({"coins":0,"dust":0})");
    build("declared");
    step();
    EXPECT_EQ(get(miser, "y.Purse"), R"({"coins":123,"dust":9})");
    EXPECT_TRUE(must(world().parked()).empty());
}

TEST_F(Tidying, ReclaimsThemFromASaveOfTheBuildInBetween) {
    const GraftActor miser = busyMiser();
    build("silent");
    spawn("y.Miser");
    step(60);
    const std::string save = must(world().saveBytes(host::SaveFormat::json));
    build("declared");
    must(world().openBytes(save, "save"));
    step();
    EXPECT_EQ(get(miser, "y.Purse"), R"({"coins":123,"dust":18})");
}

TEST_F(Tidying, IsTakenBackForActorsAndPrefabsByTheEarlierBuild) {
    build("declared");
    must(world().loadSceneText(R"({"prefabs": {"Captain": {"archetype": "y.Knight", "components":
        {"y.Body": {"stats": {"speed": 7}}, "y.Guard": {"level": 8}}}}})",
                               "level"));
    const GraftActor earlier = spawn("Captain");
    must(rebuild({"tidied_v1"}));
    EXPECT_EQ(get(earlier, "y.Body"), R"({"mood":"calm","speed":7,"armor":8})");
    EXPECT_EQ(get(spawn("Captain"), "y.Body"), R"({"mood":"calm","speed":7,"armor":8})");
}

TEST_F(Tidying, MovesAValueBeforeItsNewComponentWakes) {
    must(world().loadSceneText(level, "level"));
    build("declared");
    step();
    EXPECT_EQ(trace(), Trace{"own: guard of 8"});
    EXPECT_EQ(knight(named("own")), tidy);
}

TEST_F(Tidying, MovesWhatPoolsAndPrefabsGive) {
    must(world().loadSceneText(level, "level"));
    build("declared");
    must(runtime().reload({"tidied"}));
    EXPECT_EQ(knight(spawn("Captain")), tidy);
    EXPECT_EQ(knight(world().view().acquire("knights").handle()),
              R"({"mood":"calm","stats":{"speed":3,"reach":2}}{"level":4})");
}

TEST_F(Tidying, LetsAnOlderSceneLoadWithAllItsValues) {
    build("declared");
    hostLog();
    must(world().loadSceneText(level, "level"));
    EXPECT_EQ(hostLog().find("warning"), std::string::npos);
    EXPECT_EQ(knight(named("own")), tidy);
    EXPECT_EQ(knight(spawn("Captain")), tidy);
}

TEST_F(Tidying, ReachesAComponentThatWasClonedOntoAnotherActorMeanwhile) {
    const GraftActor original = spawn("y.Knight", "original");
    set(original, "y.Body", "speed", "7");
    build("silent");
    must(world().setResource("y.Copier", "from", host::Value::Handle{original}));
    const GraftActor copy = spawn("", "copy");
    step();
    build("declared");
    EXPECT_EQ(get(copy, "y.Body", "stats.speed"), "7");
}

TEST_F(Tidying, ReachesClonesAndInstancesThatWereMadeWhileTheValuesWereParked) {
    const GraftActor original = spawn("y.Knight");
    set(original, "y.Body", "", R"({"speed": 7, "armor": 8})");
    build("silent");
    step();
    const GraftActor clone = world().view().clone(actor("tidied", original)).handle();
    const GraftActor pooled = world().view().acquire("knights").handle();
    build("declared");
    EXPECT_EQ(knight(clone), R"({"mood":"calm","stats":{"speed":7,"reach":2}}{"level":8})");
    EXPECT_EQ(knight(pooled), R"({"mood":"calm","stats":{"speed":3,"reach":2}}{"level":4})");
}

}  // namespace
}  // namespace graft::test
