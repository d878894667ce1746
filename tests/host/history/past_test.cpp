// Asking the past: who, plot, when and impact; and a rewind that cannot reach its frame.
#include "support/stage.hpp"

#include <map>

namespace graft::test {
namespace {

using host::Relation;
using host::Value;

class Past : public Stage {
protected:
    explicit Past(const char* build = "brawl_v1") {
        load({build});
        must(world().keepHistory({.interval = 10}));
        scene(
            R"({"name": "hero", "archetype": "b.Fighter"}, {"name": "pal", "archetype": "b.Fighter"},
                 {"name": "rose", "components": {"b.Thorn": {"victim": "hero", "at": 5}}},
                 {"components": {"b.Thorn": {"victim": "hero", "at": 23}}},
                 {"components": {"b.Thorn": {"victim": "pal", "at": 25}}})");
    }

    std::string who(const char* actor, const char* path, const char* type = "b.Health") const {
        const host::Result<std::optional<host::PastChange>> found =
            world().who({actor, type, path});
        if (!found || !*found) {
            return found ? "nobody" : outcome(found);
        }
        const host::PastChange& change = **found;
        const std::string runner = change.actor == 0          ? ""
                                   : change.actorName.empty() ? host::formatHandle(change.actor)
                                                              : change.actorName;
        return std::to_string(change.frame) + " " + change.plugin + "|" + change.type + "|" +
               change.hook + "|" + runner + change.input + " " + host::toJson(change.before) + " " +
               host::toJson(change.after);
    }

    std::string when(const char* path, Relation relation, const char* json,
                     const char* type = "b.Health") const {
        const host::Result<std::optional<std::uint64_t>> found =
            world().when({"hero", type, path}, relation, must(host::parseJson(json)));
        return !found ? outcome(found) : *found ? std::to_string(**found) : "never";
    }

    std::string impact(std::uint64_t frames = host::Replayed::all) const {
        std::string all;
        for (const host::Impact& each : must(world().impact(frames))) {
            all += each.type + "." + each.field + " " + std::to_string(each.actors) + " from " +
                   std::to_string(each.frame) + "; ";
        }
        return all;
    }
};

TEST_F(Past, WhoNamesTheHookAndTheActorThatItRanOn) {
    step(22);
    EXPECT_EQ(who("hero", "hp"), "5 brawl|b.Thorn|update|rose 100 90");
    step(20);
    EXPECT_EQ(who("hero", "hp"), "23 brawl|b.Thorn|update|#3:1 90 80");
    EXPECT_EQ(who("hero", "mood"), R"(30 brawl||b.tire| "calm" "tired")");
    must(world().rewind(20));
    EXPECT_EQ(who("hero", "hp"), "5 brawl|b.Thorn|update|rose 100 90");
}

TEST_F(Past, WhoNamesOutsideInputOrNobody) {
    step(12);
    EXPECT_EQ(who("hero", "speed"), "0 ||outside input|loadScene null 0.1");
    set(named("hero"), "b.Health", "speed", "2");
    step(30);
    EXPECT_EQ(who("hero", "speed"), "12 ||outside input|set 0.1 2.0");
    must(world().keepHistory({.frames = 10, .interval = 10}));
    EXPECT_EQ(who("hero", "speed"), "nobody");
}

TEST_F(Past, WhoFindsAChangeThatIsTakenBackInTheSameFrameACommandAndAnEnd) {
    scene(R"({"name": "ann", "archetype": "b.Fighter"}, {"name": "bob", "archetype": "b.Fighter"},
             {"components": {"b.Thorn": {"victim": "ann", "at": 3}}},
             {"name": "nurse", "components": {"b.Thorn": {"victim": "ann", "at": 3, "heals": true}}},
             {"name": "witch", "components": {"b.Curse": {"victim": "bob", "at": 4}}},
             {"name": "death", "components": {"b.Reaper": {"victim": "bob", "at": 9}}})");
    step(6);
    EXPECT_EQ(who("ann", "hp"), "3 brawl|b.Thorn|update|nurse 90 100");
    EXPECT_EQ(who("bob", "hp"), "4 brawl|b.Curse|update|witch 100 1");
    step(6);
    EXPECT_EQ(who("bob", "hp"), "9 brawl|b.Reaper|lateUpdate|death 1 null");
}

TEST_F(Past, WhoFindsAChangeThatANeighbourTakesBackInACrowd) {
    for (int i = 0; i < 2500; ++i) {
        spawn("b.Fighter");
    }
    scene(R"({"name": "ann", "archetype": "b.Fighter"},
             {"components": {"b.Thorn": {"victim": "ann", "at": 12}}},
             {"components": {"b.Thorn": {"victim": "ann", "at": 27}}},
             {"name": "nurse", "components": {"b.Thorn": {"victim": "ann", "at": 27, "heals": true}}})");
    step(33);
    EXPECT_EQ(who("ann", "hp"), "27 brawl|b.Thorn|update|nurse 80 90");
    EXPECT_EQ(who("pal", "hp"), "25 brawl|b.Thorn|update|#4:1 100 90");
}

TEST_F(Past, PlotHasEachFrameAlsoTheUndoneOnes) {
    step(26);
    Value::List expected(27, 80);
    std::fill_n(expected.begin(), 23, 90);
    std::fill_n(expected.begin(), 5, 100);
    for (const std::uint64_t back : {0U, 7U, 19U}) {
        must(world().rewind(back));
        const host::Plot plot = must(world().plot({"hero", "b.Health", "hp"}));
        EXPECT_EQ(plot.first, 0U);
        EXPECT_EQ(host::toJson(plot.values), host::toJson(expected)) << back;
    }
}

TEST_F(Past, WhenComparesNumbersTextsAndActors) {
    step(40);
    EXPECT_EQ(when("hp", Relation::less, "100"), "5");
    EXPECT_EQ(when("hp", Relation::lessOrEqual, "80.5"), "23");
    EXPECT_EQ(when("hp", Relation::greater, "100"), "never");
    EXPECT_EQ(when("hp", Relation::greaterOrEqual, "100"), "0");
    EXPECT_EQ(when("speed", Relation::equal, "0.1"), "0");
    EXPECT_EQ(when("mood", Relation::unequal, R"("calm")"), "30");
    EXPECT_EQ(when("foe", Relation::equal, R"("rose")"), "5");
    EXPECT_EQ(when("foe", Relation::equal, R"("#3:1")"), "23");
    EXPECT_EQ(when("foe", Relation::unequal, "null"), "5");
    EXPECT_EQ(
        when("hp", Relation::equal, R"("90")"),
        R"(bad_value: hero's b.Health.hp: it holds values such as 100, which cannot be compared with "90")");
    EXPECT_TRUE(contains(when("foe", Relation::less, R"("rose")"), "which have no order"));
}

TEST_F(Past, WhenKnowsTheFieldsType) {
    must(world().add(named("hero"), "b.Pose"));
    step(3);
    set(named("hero"), "b.Pose", "", R"({"stance": "crouching", "mark": {"string": "x"}})");
    step(3);
    set(named("hero"), "b.Pose", "", R"({"stance": "lying", "mark": {"int32": 4}})");
    step(3);
    EXPECT_EQ(when("stance", Relation::equal, R"("lying")", "b.Pose"), "6");
    EXPECT_EQ(when("stance", Relation::greater, R"("standing")", "b.Pose"), "3");
    EXPECT_TRUE(contains(when("stance", Relation::unequal, R"("lieing")", "b.Pose"),
                         "one of standing, crouching, lying"));
    EXPECT_EQ(when("mark", Relation::greater, "0", "b.Pose"), "6");
    EXPECT_EQ(when("mark", Relation::equal, R"("x")", "b.Pose"), "3");
    EXPECT_TRUE(
        contains(when("grip", Relation::equal, "1", "b.Pose"), "cannot be compared with 1"));
    EXPECT_EQ(when("grip", Relation::equal, R"({"strength": 1})", "b.Pose"), "0");
    EXPECT_TRUE(
        contains(when("grip", Relation::equal, R"({"strenght": 1})", "b.Pose"), "strength"));
}

TEST_F(Past, WhenTellsAnEmptyOptionalFromAFieldThatIsNotThere) {
    step(2);
    must(world().add(named("hero"), "b.Pose"));
    step(2);
    EXPECT_EQ(when("goal", Relation::unequal, "7", "b.Pose"), "2");
    EXPECT_EQ(when("goal", Relation::less, "7", "b.Pose"), "never");
    EXPECT_EQ(when("goal", Relation::unequal, "null", "b.Pose"), "never");
}

TEST_F(Past, ARenameInsideAValueIsNoChange) {
    must(world().add(named("hero"), "b.Pose"));
    step(3);
    set(named("hero"), "b.Pose", "grip.strength", "4");
    step(3);
    must(rebuild({"brawl_v2"}));
    step(3);
    EXPECT_EQ(who("hero", "grip", "b.Pose"),
              R"(3 ||outside input|set {"strength":1} {"strength":4})");
    EXPECT_EQ(when("grip", Relation::equal, R"({"force": 4})", "b.Pose"), "3");
}

TEST_F(Past, AnswersAcrossAReloadAndUnderTheNewNames) {
    step(15);
    must(rebuild({"brawl_v2"}));
    step(5);
    EXPECT_EQ(who("hero", "life"), "5 brawl|b.Thorn|update|rose 100 90");
    step(5);
    EXPECT_EQ(when("life", Relation::equal, "90"), "5");
    EXPECT_EQ(when("life", Relation::equal, "70"), "23");

    must(rebuild({"brawl_v1"}));
    step(2);
    EXPECT_EQ(when("hp", Relation::equal, "70"), "23") << "the rename has been taken back";
}

TEST_F(Past, AnswersForAFieldThatHasMovedToAnotherComponent) {
    scene(R"({"name": "ann", "components": {"b.Health": {}, "b.Legs": {}}})");
    step(3);
    set(named("ann"), "b.Health", "speed", "2");
    step(3);
    must(rebuild({"brawl_v4"}));
    step(3);
    EXPECT_EQ(who("ann", "pace", "b.Legs"), "3 ||outside input|set 0.1 2.0");
}

TEST_F(Past, ImpactCountsTheActorsThatTheNewCodeWouldHaveChanged) {
    step(40);
    EXPECT_TRUE(contains(outcome(world().impact()), "no frames from before a reload"));
    must(runtime().reload({"brawl"}));
    EXPECT_EQ(impact(), "");
    must(rebuild({"brawl_v2"}));
    step(3);
    EXPECT_EQ(impact(), "b.Health.life 2 from 5; ");
    EXPECT_EQ(impact(17), "b.Health.life 1 from 25; ");
    EXPECT_EQ(impact(15), "");
    must(world().rewind(40));
    EXPECT_EQ(impact(), "b.Health.life 2 from 5; ") << "in the frames that are undone";
}

TEST_F(Past, LeavesTheWorldItsHistoryAndItsPluginsAsTheyWere) {
    step(30);
    must(rebuild({"brawl_v2"}));
    must(world().rewind(4));
    hostLog();
    const auto state = [&] {
        const host::HistoryStatus history = world().history();
        return std::tuple(must(world().saveBytes(host::SaveFormat::json)), history.oldest,
                          history.newest, history.edited, plugins(), hostLog());
    };
    const auto before = state();
    who("hero", "life");
    must(world().plot({"hero", "b.Health", ""}));
    when("life", Relation::less, "0");
    EXPECT_EQ(state(), before);
}

TEST_F(Past, NamesWhatIsWrongWithAQuestion) {
    step(3);
    EXPECT_TRUE(contains(who("hero", "hq"), "hp"));
    EXPECT_TRUE(contains(who("hero", "hp", "b.Helth"), "b.Helth"));
    EXPECT_TRUE(contains(who("nobody", "hp"), "nobody"));
    EXPECT_TRUE(contains(outcome(world().who({"hero", "b.Health", "hp"}, host::Break::yes)),
                         "no debugger is attached"));
    must(world().keepHistory({.frames = 0}));
    EXPECT_TRUE(contains(who("hero", "hp"), "no history is kept"));
}

TEST_F(Past, GivesNoAnswerAndNoFrameThatASecondRunWouldMakeUp) {
    scene(R"({"name": "cheat", "components": {"b.Cheat": {}}})");
    step(35);
    EXPECT_TRUE(contains(who("cheat", "count", "b.Cheat"),
                         "in frame 35, cheat's b.Cheat.count was 35, and a second run gave 5"));
    EXPECT_EQ(who("hero", "hp"), "23 brawl|b.Thorn|update|#3:1 90 80");

    const host::Rewound rewound = must(world().rewind(8));
    EXPECT_EQ(rewound.frame, 30U);
    EXPECT_TRUE(contains(rewound.detour,
                         "frame 27 cannot be reached, so this is the checkpoint of frame 30: a "
                         "second run of those frames gave another game, in frame 30: actor cheat"));
    EXPECT_EQ(get(named("cheat"), "b.Cheat", "count"), "30");
    EXPECT_EQ(must(world().rewind(7)).frame, 20U);
    EXPECT_EQ(get(named("cheat"), "b.Cheat", "count"), "20");
}

TEST_F(Past, ARollbackThatASecondRunWouldMakeUpIsRefusedAndChangesNothing) {
    scene(R"({"name": "cheat", "components": {"b.Cheat": {}}})");
    step(35);
    const std::uint64_t hash = world().hash();
    EXPECT_TRUE(contains(outcome(world().rollBack(2)),
                         "cannot roll back to frame 33: a second run of those frames gave another "
                         "game, in frame 35: actor cheat"));
    EXPECT_EQ(world().hash(), hash);
    EXPECT_EQ(world().history().oldest, 0U);
    EXPECT_FALSE(world().view().clock().replaying());
    EXPECT_EQ(must(world().rollBack(5)).frame, 30U) << "a checkpoint needs no second run";
    EXPECT_EQ(get(named("cheat"), "b.Cheat", "count"), "30");
}

TEST_F(Past, GivesNoFrameThatHiddenStateSpoilsOnlyBetweenCheckpoints) {
    scene(R"({"name": "cheat", "components": {"b.Cheat": {"fades": true}}})");
    step(30);
    EXPECT_TRUE(contains(outcome(world().rollBack(4)), "gave another game, in frame 26"));
    const host::Rewound here = must(world().rewind(8));
    EXPECT_EQ(here.frame, 20U);
    EXPECT_TRUE(contains(here.detour, "gave another game, in frame 22"));

    must(rebuild({"brawl_v2"}));
    const host::Rewound beside = must(world().rewind(8));
    EXPECT_EQ(beside.frame, 10U);
    EXPECT_TRUE(contains(beside.detour, "gave another game, in frame 12"));
}

TEST_F(Past, WithACheckpointInEachFrameARollbackReachesAnyOfThem) {
    must(world().keepHistory({.interval = 1}));
    scene(R"({"name": "cheat", "components": {"b.Cheat": {}}})");
    for (int frame = 0; frame < 9; ++frame) {
        set(named("hero"), "b.Health", "speed", std::to_string(frame));
        step();
    }
    EXPECT_EQ(must(world().rollBack(3)).replayed, 0U);
    EXPECT_EQ(get(named("cheat"), "b.Cheat", "count"), "6");
    EXPECT_EQ(get(named("hero"), "b.Health", "speed"), "5.0");
    EXPECT_EQ(must(world().rewind(2)).replayed, 0U);
    EXPECT_EQ(get(named("hero"), "b.Health", "speed"), "4.0");
}

TEST_F(Past, ARewindInEachFrameShowsNoStateThatDidNotHappen) {
    std::map<std::uint64_t, std::uint64_t> hashes;
    const auto noteFrame = [&] { hashes[world().frame()] = world().hash(); };
    for (std::uint64_t round = 0; round < 60; ++round) {
        if (round == 30) {
            scene(R"({"components": {"b.Cheat": {}}})");
        }
        noteFrame();
        step();
        noteFrame();
        const std::uint64_t now = world().frame();
        const std::uint64_t frame = must(world().rewind(std::min(now, 2 + round % 3))).frame;
        ASSERT_EQ(world().hash(), hashes[frame]) << round;
        while (world().frame() < now) {
            must(world().replay(1));
            noteFrame();
        }
    }
}

class PastOfAMappedPlugin : public Past {
protected:
    PastOfAMappedPlugin() : Past("brawl_v3") {}
};

TEST_F(PastOfAMappedPlugin, ReachesOnlyCheckpointsFromBeforeAReload) {
    step(26);
    EXPECT_EQ(who("hero", "hp"), "23 brawl|b.Thorn|update|#3:1 90 80");
    must(rebuild({"brawl_v2"}));
    step(2);
    hostLog();
    EXPECT_EQ(must(world().plot({"hero", "b.Health", "life"})).first, 26U);
    EXPECT_TRUE(contains(hostLog(), "the answer leaves out the frames up to 26: "));

    const host::Rewound rewound = must(world().rewind(6));
    EXPECT_EQ(rewound.frame, 20U);
    EXPECT_TRUE(contains(rewound.detour, "stays mapped"));
    EXPECT_EQ(get(named("hero"), "b.Health", "life"), "90");
}

}  // namespace
}  // namespace graft::test
