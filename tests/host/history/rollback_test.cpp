// Going back under the same builds: what plugins and engines hear of it, and replacing input.
#include "support/stage.hpp"

#include <graft/graft.hpp>
#include <graft/host/survey.hpp>

namespace {

struct Bell {
    int rung = 0;
    graft::Transient<int> cache{};
};
GRAFT_TYPE(Bell, "r.Bell");

}  // namespace

namespace graft::test {
namespace {

using host::Value;

class Rollback : public Stage {
protected:
    Rollback() {
        load({"saga_v1"});
        spawn("g.Hero", "hero");
        must(world().keepHistory());
    }

    template <class Describe>
    void link(Describe describe) {
        must(runtime().link(makePlugin("engine", "1.0.0", describe)));
    }

    /// An engine with a Transient, which logs all that it hears.
    void linkBells(bool followsInPlace) {
        link([=](Plugin& plugin) {
            plugin.component<Bell>();
            plugin.actor<Bell>("r.Tower");
            plugin.onLoad([](World world) { world.log("onLoad"); });
            plugin.onUnload([](World world) { world.log("onUnload"); });
            plugin.onRestored([](World world) { world.log("onRestored"); });
            if (followsInPlace) {
                plugin.onRestoredInPlace([](World world) { world.log("onRestoredInPlace"); });
            }
        });
    }

    Bell& bellOf(GraftActor tower) const { return *actor("engine", tower).get<Bell>(); }
};

TEST_F(Rollback, ReplacesTheInputOfTheFramesThatItUndoes) {
    step(10);
    must(world().send(named("hero"), "g.Gift", Value::Object{{"item", "guess"}}));
    must(world().setResource("g.Pad", "dx", 5));
    step(8);

    EXPECT_EQ(must(world().rollBack(8)).frame, 10U);
    EXPECT_FALSE(world().history().canReplay);
    must(world().send(named("hero"), "g.Gift", Value::Object{{"item", "truth"}}));
    step(8);
    EXPECT_EQ(get(named("hero"), "g.Bag", "items"), R"(["truth"])");
    EXPECT_EQ(get(named("hero"), "g.Walker", "x"), "18");

    must(world().rewind(18));
    EXPECT_FALSE(must(world().replay()).difference) << "the history has the new input";
}

TEST_F(Rollback, InEachFrameEndsWhereAGameWithTheRightInputDoes) {
    const auto play = [](host::World& target, bool isKnown) {
        must(target.setResource("g.Pad", "dx", isKnown ? target.frame() % 5 : 0));
        must(target.step(0.01));
    };
    host::World& control = *must(runtime().copyWorld(world()));
    must(world().keepHistory({.frames = 100, .interval = 30}));
    hostLog();
    trace();
    for (std::uint64_t frame = 1; frame <= 300; ++frame) {
        play(control, true);
        play(world(), false);
        const std::uint64_t late = std::min(frame, 1 + frame * 7 % 8);
        const host::Rewound rewound = must(world().rollBack(late));
        ASSERT_EQ(rewound.frame, frame - late);
        while (world().frame() < frame) {
            play(world(), true);
        }
        ASSERT_EQ(world().hash(), control.hash()) << frame;
        ASSERT_LT(world().history().checkpoints, 16U);
    }
    EXPECT_EQ(hostLog(), "");
    EXPECT_EQ(trace(), Trace{});
    must(world().rewind(100));
    EXPECT_FALSE(must(world().replay()).difference);
}

TEST_F(Rollback, RunsNoFrameAgainOnceItGoesBackAtASteadyPace) {
    step(100);
    for (int round = 0; round < 60; ++round) {
        step();
        const host::Rewound rewound = must(world().rewind(8));
        EXPECT_TRUE(round < 2 || rewound.replayed == 0) << round;
        EXPECT_FALSE(must(world().replay()).difference);
    }
    for (int round = 0; round < 60; ++round) {
        step(3);
        const host::Rewound rewound = must(world().rollBack(8));
        EXPECT_TRUE(round < 2 || rewound.replayed == 0) << round;
        for (int frame = 0; frame < 8; ++frame) {
            must(world().setResource("g.Pad", "dx", frame));
            step();
        }
    }
}

TEST_F(Rollback, OverAllTheFramesThatAreKeptUndoesTheInputOfTheFirst) {
    for (const std::uint64_t interval : {1U, 4U}) {
        must(world().keepHistory({.frames = 8, .interval = interval}));
        for (std::uint64_t frames = 8; frames < 16; ++frames) {
            for (std::uint64_t frame = 0; frame <= frames; ++frame) {
                must(world().setResource("g.Pad", "dx", frame));
                step();
            }
            must(world().rollBack(8));
            EXPECT_EQ(must(world().getResource("g.Pad", "dx")),
                      Value(static_cast<std::int64_t>(frames - 8)));
        }
    }
}

TEST_F(Rollback, IsRefusedWhereTheOldestCheckpointHasTheInputInIt) {
    must(world().keepHistory({.frames = 8, .interval = 4}));
    for (int frame = 0; frame < 22; ++frame) {
        must(world().setResource("g.Pad", "dx", frame));
        step();
    }
    const std::uint64_t hash = world().hash();
    EXPECT_TRUE(contains(outcome(world().rollBack(22 - world().history().oldest)),
                         "cannot roll back to frame 12: the history begins after the input"));
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(Rollback, GameplayCanAskWhetherAFrameIsRunAgain) {
    std::vector<std::uint64_t> sounds;
    link([&](Plugin& plugin) {
        plugin.system("r.play", {}, [&](World world, const Tick& tick) {
            if (!world.clock().replaying()) {
                sounds.push_back(tick.frame);
            }
        });
    });
    step(4);
    must(world().rewind(2));
    must(world().replay());
    step();
    must(world().rollBack(3));
    EXPECT_TRUE(world().view().clock().replaying());
    step(4);
    must(world().plot({"hero", "g.Walker", "x"}));
    must(rebuild({"saga_v2"}));
    must(world().rewind(2));
    EXPECT_EQ(sounds, (std::vector<std::uint64_t>{1, 2, 3, 4, 5, 6}));
    step();
    EXPECT_EQ(sounds.back(), 5U) << "a frame that replaces an undone one is new";
}

TEST_F(Rollback, ALinkedPluginCannotChangeTheRealWorldFromASecondOne) {
    link([&](Plugin& plugin) {
        plugin.system("r.meddle", {},
                      [&](World, const Tick&) { (void)world().spawn({.archetype = "g.Hero"}); });
    });
    step(3);
    const std::uint64_t hash = world().hash();
    must(world().plot({"hero", "g.Walker", "x"}));
    EXPECT_EQ(world().hash(), hash);
    step();
    EXPECT_EQ(world().count(), 5U);
}

TEST_F(Rollback, APluginWithATransientLeavesAndEntersAndNoOtherDoes) {
    linkBells(false);
    must(world().keepHistory({.interval = 2}));
    const GraftActor tower = spawn("r.Tower");
    step(3);
    *bellOf(tower).cache = 7;
    trace();
    must(world().rollBack(1));
    EXPECT_EQ(trace(), (Trace{"onUnload", "onLoad", "onRestored"}));
    EXPECT_EQ(*bellOf(tower).cache, 0);

    must(world().rollBack(1));
    EXPECT_EQ(trace("onRestored").size(), 2U) << "before a second run, and after its comparison";
}

TEST_F(Rollback, APluginThatFollowsInPlaceKeepsTheTransientsOfTheActorsThatStay) {
    linkBells(true);
    must(world().keepHistory({.interval = 1}));
    const GraftActor tower = spawn("r.Tower");
    const GraftActor ruin = spawn("r.Tower");
    step(3);
    must(world().destroy(ruin));
    const GraftActor successor = spawn("r.Tower");
    must(actor("engine", tower).set(Bell{4}));
    *bellOf(tower).cache = *bellOf(successor).cache = 7;
    step();
    trace();

    must(world().rewind(2));
    EXPECT_EQ(trace(), (Trace{"onRestoredInPlace", "onRestored"}));
    EXPECT_EQ(bellOf(tower).rung, 0);
    EXPECT_EQ(*bellOf(tower).cache, 7);
    EXPECT_EQ(*bellOf(ruin).cache, 0);

    must(world().openBytes(must(world().saveBytes(host::SaveFormat::snapshot)), "save"));
    EXPECT_EQ(trace("on"), (Trace{"onUnload", "onLoad", "hero: onReloaded", "onRestored"}));
}

TEST_F(Rollback, AnEnginesMirrorIsToldAndFindsWhatDiffers) {
    must(world().keepHistory({.interval = 1}));
    const GraftActor doomed = spawn("g.Hero");
    step(2);
    must(world().destroy(doomed));
    const GraftActor late = spawn("g.Hero");
    step(2);
    const host::Survey survey(world());
    host::Survey::Roster walkers;
    survey.update(walkers, "g.Walker");
    const Moment seen = survey.now();
    Trace told;
    must(world().onRestored([&] { told.push_back(get(named("hero"), "g.Walker", "x")); }));

    must(world().rewind(3));
    EXPECT_EQ(told, Trace{"1"});
    survey.update(walkers, "g.Walker");
    EXPECT_EQ(std::vector(walkers.added().begin(), walkers.added().end()), std::vector{doomed});
    EXPECT_EQ(std::vector(walkers.removed().begin(), walkers.removed().end()), std::vector{late});
    EXPECT_EQ(survey.changedSince("g.Walker", seen).size(), 2U);
}

}  // namespace
}  // namespace graft::test
