// Which actors an edit of a scene reaches: by their entries, by their prefabs and by their data.
#include "support/stage.hpp"

#include <graft/host/survey.hpp>

namespace graft::test {
namespace {

class Matching : public Stage {
protected:
    Matching() { load({"level_v1"}); }

    static std::string coin(int hp) {
        return R"({"components": {"l.Body": {"hp": )" + std::to_string(hp) + "}}}";
    }
    static std::string lamp(int hp) {
        return R"({"components": {"l.Chase": {}, "l.Body": {"hp": )" + std::to_string(hp) + "}}}";
    }
    static std::string level(const std::vector<std::string>& entries) {
        std::string text = R"({"actors": [)";
        for (const std::string& entry : entries) {
            text += entry + ",";
        }
        return text + "]}";
    }

    /// The game gives each an armour of 9, which tells it from a new actor.
    void begin(const std::vector<std::string>& entries) {
        must(world().loadSceneText(level(entries), "level"));
        for (const GraftActor each : host::Survey(world()).search()) {
            set(each, "l.Body", "armour", "9");
        }
    }
    void kill(std::size_t entry) {
        must(world().destroy(host::Survey(world()).scenes().front().actors.at(entry)));
    }

    /// For each entry, its hp and whether its actor is kept, new or dead.
    Trace edited(const std::vector<std::string>& entries) {
        must(world().reloadSceneText(level(entries), "level"));
        Trace found;
        const std::vector<GraftActor> actors = host::Survey(world()).scenes().front().actors;
        for (const GraftActor each : actors) {
            const char* age = get(each, "l.Body", "armour") == "9" ? " kept" : " new";
            found.push_back(world().components(each) ? get(each, "l.Body", "hp") + age : "dead");
        }
        return found;
    }
};

TEST_F(Matching, NeverGuessesThatANewEntryIsADeadOne) {
    begin({coin(1), coin(2), coin(3)});
    kill(0);
    kill(2);
    EXPECT_EQ(edited({lamp(40), coin(2), coin(50)}), (Trace{"40 new", "2 kept", "50 new"}));
}

TEST_F(Matching, LeavesADeadOneDeadThatIsOnlyMovedOrSpelledOtherwise) {
    begin({lamp(1), coin(2)});
    kill(0);
    EXPECT_EQ(edited({coin(2), R"({"components": {"l.Body": {"hp": 1.0}, "l.Chase": {}}})"}),
              (Trace{"2 kept", "dead"}));
}

TEST_F(Matching, TakesNoUnrelatedLivingActor) {
    begin({coin(1), coin(2), coin(3)});
    EXPECT_EQ(edited({coin(2), lamp(40), coin(1)}), (Trace{"2 kept", "40 new", "1 kept"}));
    EXPECT_EQ(edited({lamp(40), coin(1), coin(60)}), (Trace{"40 new", "1 kept", "60 new"}));
    EXPECT_EQ(world().count(), 3U);
}

TEST_F(Matching, KeepsAnActorWhoseEntryIsEditedInPlace) {
    begin({coin(1), coin(2), coin(3)});
    kill(0);
    EXPECT_EQ(edited({coin(11), coin(12), lamp(3)}), (Trace{"11 new", "12 kept", "3 kept"}));
}

class PrefabEdits : public Stage {
protected:
    PrefabEdits() {
        load({"level_v1"});
        must(world().loadSceneText(library(R"("l.Body": {"hp": 30})"), "library"));
        must(world().loadSceneText(R"({"player": "Alpha",
            "prefabs": {"Alpha": {"archetype": "Wolf", "components": {"l.Body": {"armour": 5}}}},
            "actors": [{"name": "plain", "archetype": "Wolf"},
                       {"name": "tuned", "archetype": "Wolf", "components": {"l.Body": {"hp": 9}}}]})",
                                   "pack"));
        must(
            world().loadSceneText(R"({"actors": [{"name": "far", "archetype": "Alpha"}]})", "far"));
        step();
    }

    static std::string library(const std::string& components, const std::string& base = "l.Beast") {
        return R"({"prefabs": {"Wolf": {"archetype": ")" + base + R"(", "components": {)" +
               components + "}}}}";
    }
    std::string hpOf(std::string_view name) const { return get(named(name), "l.Body", "hp"); }
};

TEST_F(PrefabEdits, ReachOtherScenesDerivedPrefabsAndThePlayerButNoOverride) {
    set(named("far"), "l.Body", "at.y", "4");
    must(world().reloadSceneText(
        library(R"("l.Body": {"hp": 35, "armour": 2}, "l.Chase": {"seed": 3})"), "library"));
    spawn("Alpha", "later");
    EXPECT_EQ((Trace{hpOf("plain"), hpOf("tuned"), hpOf("far"), hpOf("player"), hpOf("later")}),
              (Trace{"35", "9", "35", "35", "35"}));
    EXPECT_EQ(get(named("far"), "l.Body"), R"({"at":{"x":1.0,"y":4.0},"hp":35,"armour":5})");
    EXPECT_EQ(get(named("tuned"), "l.Chase", "seed"), "3");
}

TEST_F(PrefabEdits, OfTheArchetypeMakeTheInstancesAnew) {
    must(world().reloadSceneText(library("", "l.Trap"), "library"));
    step();
    EXPECT_EQ(must(world().count("l.Trap")), 4U);
    EXPECT_EQ(world().count(), 4U);
    must(world().unloadScene("far"));
    EXPECT_FALSE(world().find("far"));
}

TEST_F(PrefabEdits, LeaveALaterDefinitionAndItsInstancesAlone) {
    must(world().loadSceneText(library(R"("l.Body": {"hp": 70})"), "mod"));
    must(world().loadSceneText(R"({"actors": [{"name": "modded", "archetype": "Wolf"}]})", "more"));
    must(world().reloadSceneText(library(R"("l.Body": {"hp": 35})"), "library"));
    spawn("Wolf", "later");
    EXPECT_EQ((Trace{hpOf("plain"), hpOf("modded"), hpOf("later")}), (Trace{"35", "70", "70"}));
}

TEST_F(PrefabEdits, WithAMistakeReachNobody) {
    const std::uint64_t hash = world().hash();
    EXPECT_FALSE(world().reloadSceneText(library(R"("l.Body": {"hp": "x"})", "l.Trap"), "library"));
    EXPECT_FALSE(world().reloadSceneText(library("", "Alpha"), "library"));
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(PrefabEdits, ThatWouldCostAnotherSceneItsActorsAreRefused) {
    must(world().reloadSceneText(library("", "l.Trap"), "library"));
    must(world().loadSceneText(
        R"({"actors": [{"name": "biter", "archetype": "Wolf", "components": {"l.Bite": {}}}]})",
        "trap"));
    EXPECT_TRUE(contains(outcome(world().reloadSceneText(library(""), "library")),
                         "it would break trap: l.Bite requires l.Chase"));
    EXPECT_TRUE(world().find("biter"));
}

TEST_F(PrefabEdits, AreRepeatedByARecordingThatBeganAfterTheScenes) {
    must(world().record(temporaries() / "run"));
    must(world().reloadSceneText(library(R"("l.Body": {"hp": 35})"), "library"));
    step();
    must(world().stopRecording());
    host::World& again = *must(runtime().openRecordedWorld(temporaries() / "run"));
    EXPECT_FALSE(must(again.replay()).difference);
    EXPECT_EQ(again.hash(), world().hash());
}

using DataEdits = TracerStage;

TEST_F(DataEdits, MakeTheActorAnewUnlessItIsDead) {
    const auto level = [](const std::string& greeting, const std::string& more = "") {
        return R"({"actors": [{"name": "x", "archetype": "t.Single", "data": {"greeting": ")" +
               greeting + "\"}" + more + "}]}";
    };
    must(world().loadSceneText(level("hi"), "level"));
    trace();
    must(world().reloadSceneText(level("ho"), "level"));
    EXPECT_EQ(trace("awake"), Trace{"x: A.awake ho"});
    must(world().reloadSceneText(level("ho", R"(, "components": {"t.B": {}})"), "level"));
    EXPECT_EQ(trace("awake"), Trace{"x: B.awake ho"});
    must(world().destroy(named("x")));
    must(world().reloadSceneText(level("hu"), "level"));
    EXPECT_EQ(world().count(), 0U);
}

}  // namespace
}  // namespace graft::test
