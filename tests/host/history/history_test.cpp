#include "support/stage.hpp"

#include <graft/graft.hpp>

#include <algorithm>

namespace {

struct Stick {
    int tilt = 0;
};
GRAFT_TYPE(Stick, "n.Stick", tilt);

struct Kick {
    int force = 0;
};
GRAFT_TYPE(Kick, "n.Kick", force);

struct Cart {
    int place = 0;

    void update(graft::Actor self, const graft::Tick&) {
        place += self.world().resource<Stick>()->tilt;
    }
    void onMessage(graft::Actor, const graft::Message& message) {
        place += message.as<Kick>()->force;
    }
    void onCollision(graft::Actor, const graft::Collision&) { place *= 2; }
};
GRAFT_TYPE(Cart, "n.Cart", place);

struct Wheel {};
GRAFT_TYPE(Wheel, "n.Wheel");

}  // namespace

namespace graft::test {
namespace {

using host::Value;

class History : public Stage {
protected:
    History() {
        load({"saga_v1"});
        spawn("g.Hero", "hero");
        must(world().keepHistory({.frames = 1000, .interval = 40}));
    }

    /// Frames of varying length, with some of each kind of input. Gives the hash before each, and
    /// at the end.
    std::vector<std::uint64_t> playWithInput(int frames) {
        std::vector<std::uint64_t> hashes;
        for (int frame = 0; frame < frames; ++frame) {
            if (frame % 7 == 3) {
                must(world().setResource("g.Pad", "dx", frame % 3));
                must(world().send(named("hero"), "g.Gift",
                                  Value::Object{{"item", std::to_string(frame)}}));
            }
            if (frame % 30 == 10) {
                const GraftActor extra = spawn("g.Hero", "extra");
                set(extra, "g.Walker", "x", "-500");
                must(world().add(extra, "g.Numbers"));
                must(world().setEnabled(extra, "g.Bag", false));
                must(world().loadSceneText(
                    R"({"actors": [{"archetype": "g.Hero", "layer": "attic"}]})", "attic"));
            } else if (frame % 30 == 20) {
                must(world().remove(named("extra"), "g.Bag"));
                must(world().setActive(named("extra"), false));
                must(world().setPresented("attic", frame % 60 == 50));
                must(world().reloadSceneText(R"({"actors": [{"name": "cat"}]})", "attic"));
                must(world().view().clock().setTimeScale(frame / 20.0));
            } else if (frame % 30 == 29) {
                must(world().destroy(named("extra")));
                must(world().unloadScene("attic"));
            }
            hashes.push_back(world().hash());
            must(world().step(0.01 * (1 + frame % 3)));
        }
        hashes.push_back(world().hash());
        return hashes;
    }

    std::string replayed() const {
        const host::Replayed result = must(world().replay());
        return result.difference ? summarise(*result.difference) : "the same";
    }
};

TEST_F(History, GoesBackToEveryFrameAndReplaysToTheSamePresent) {
    const std::vector<std::uint64_t> hashes = playWithInput(100);
    for (std::uint64_t frames = 1; frames <= 100; ++frames) {
        const host::Rewound rewound = must(world().rewind(frames));
        ASSERT_EQ(world().frame(), 100 - frames);
        ASSERT_EQ(world().hash(), hashes[100 - frames]) << frames;
        ASSERT_LT(rewound.replayed, 40U);
        ASSERT_FALSE(rewound.codeChanged);
        ASSERT_EQ(replayed(), "the same");
        ASSERT_EQ(world().hash(), hashes.back());
    }
    EXPECT_EQ(hostLog().find("could not be repeated"), std::string::npos);
}

TEST_F(History, CanBeScrubbedBackAndForth) {
    const std::vector<std::uint64_t> hashes = playWithInput(100);
    for (const std::uint64_t frame : {90U, 45U, 47U, 41U, 85U, 3U, 4U, 80U, 79U, 100U}) {
        if (frame < world().frame()) {
            must(world().rewind(world().frame() - frame));
        } else {
            EXPECT_FALSE(must(world().replay(frame - world().frame())).difference);
        }
        EXPECT_EQ(world().hash(), hashes[frame]) << frame;
        EXPECT_EQ(world().history().newest, 100U);
    }
}

TEST_F(History, AFrameThatIsNotReplayedBeginsAnotherFuture) {
    playWithInput(50);
    must(world().rewind(20));
    step(5);
    const std::uint64_t hash = world().hash();
    EXPECT_EQ(outcome(world().replay()), "wrong_phase: there is nothing to replay; rewind first");
    must(world().rewind(30));
    EXPECT_EQ(replayed(), "the same");
    EXPECT_EQ(world().hash(), hash);
}

TEST_F(History, NamesTheFirstFrameActorAndFieldThatAFixWithANewLayoutChanges) {
    step(200);
    must(world().rewind(190));
    must(rebuild({"saga_v2"}));
    // It lasts three frames, none of which has a checkpoint.
    EXPECT_EQ(replayed(), "frame 150: actor hero, g.Walker.hurt: true, then false");
    EXPECT_EQ(world().frame(), 200U);
    EXPECT_EQ(get(named("hero"), "g.Walker", "strides"), "190");
}

TEST_F(History, FindsTheSameIfTheFixIsLoadedBeforeTheRewind) {
    step(200);
    must(rebuild({"saga_v2"}));
    const host::Rewound rewound = must(world().rewind(49));
    EXPECT_TRUE(rewound.codeChanged);
    EXPECT_FALSE(rewound.approximate);
    EXPECT_EQ(rewound.replayed, 31U);
    EXPECT_EQ(get(named("hero"), "g.Walker", "hurt"), "true") << "as the old code left it";
    EXPECT_EQ(replayed(), "frame 152: actor hero, g.Walker.hurt: true, then false");
}

TEST_F(History, ALayoutAloneMakesNoDifference) {
    playWithInput(100);
    must(rebuild({"saga_v3"}));
    must(world().rewind(95));
    EXPECT_EQ(replayed(), "the same");
}

TEST_F(History, ShowsWhatAnEditInThePastWouldHaveChanged) {
    step(60);
    must(world().rewind(50));
    must(world().send(named("hero"), "g.Gift"));
    EXPECT_TRUE(world().history().edited);
    EXPECT_EQ(replayed(), R"(frame 11: actor hero, g.Bag.items[0]: nothing, then "coin")");
}

TEST_F(History, AfterAFaultGoesBackToTheStartOfThatFrameForTheFix) {
    step(50);
    must(world().send(named("hero"), "g.Bomb"));
    const std::uint64_t before = world().hash();
    EXPECT_FALSE(world().step(1.0 / 60));
    step(3);

    must(world().rewind(4));
    EXPECT_EQ(world().hash(), before);
    EXPECT_EQ(plugins(), Trace{"saga 1 suspended"});
    must(rebuild({"saga_v2"}));
    EXPECT_TRUE(contains(replayed(), "frame 51: actor hero, g.Walker.luck: "));
    EXPECT_EQ(get(named("hero"), "g.Bag", "items"), R"(["shrapnel"])");
    EXPECT_EQ(get(named("hero"), "g.Walker", "x"), "54");
}

TEST_F(History, AReplayStopsAtAFaultThatIsStillThere) {
    step(5);
    must(world().send(named("hero"), "g.Bomb"));
    EXPECT_FALSE(world().step(1.0 / 60));
    step(3);
    must(world().rewind(7));
    must(runtime().resume("saga"));
    EXPECT_TRUE(contains(outcome(world().replay()), "fault: "));
    EXPECT_EQ(world().frame(), 6U);
}

TEST_F(History, RefusesToGoBackWhereAValueWouldBeLostAndChangesNothing) {
    load({"kinds_v1"});
    const GraftActor thing = spawn("k.Thing");
    set(thing, "k.Everything", "small", "1000");
    step(5);
    set(thing, "k.Everything", "small", "1");
    must(rebuild({"kinds_v3"}));
    step(5);
    const std::uint64_t hash = world().hash();
    EXPECT_TRUE(contains(outcome(world().rewind(8)), "k.Everything.small: 1000 does not fit"));
    EXPECT_EQ(world().hash(), hash);
    must(world().rewind(8, host::Force::yes));
    EXPECT_EQ(get(thing, "k.Everything", "small"), "0");
}

TEST_F(History, ForgetsWhatIsOlderThanItsFramesOrBeyondItsMemory) {
    must(world().keepHistory({.frames = 50, .interval = 10}));
    step(200);
    EXPECT_EQ(world().history().oldest, 150U);
    EXPECT_EQ(outcome(world().rewind(51)),
              "over_limit: cannot go back 51 frames: this is frame 200, and the history begins at "
              "frame 150");

    const std::size_t budget = world().history().bytes;
    must(world().keepHistory({.frames = 100'000, .memory = budget, .interval = 10}));
    for (int frame = 0; frame < 300; ++frame) {
        step();
        ASSERT_LE(world().history().bytes, budget);
    }
    EXPECT_GT(world().history().oldest, 400U);
    must(world().rewind(20));
}

TEST_F(History, TakesNoMoreMemoryForGoingBackFrameByFrame) {
    step(200);
    must(world().rewind(1));
    const std::size_t bytes = world().history().bytes;
    for (int i = 0; i < 199; ++i) {
        must(world().rewind(1));
        ASSERT_LE(world().history().bytes, bytes * 11 / 10);
    }
    EXPECT_EQ(replayed(), "the same");
    EXPECT_EQ(world().frame(), 200U);
}

TEST_F(History, RepeatsInputUnderTheNewNamesOfTypesAndFields) {
    load({"evolving_v1", "kinds_v1"});
    step();
    set(spawn("e.Knight", "knight"), "e.Stats", "hitPoints", "3");
    set(spawn("k.Thing", "thing"), "k.Everything", "belt[1].count", "7");
    step();
    must(rebuild({"evolving_v2", "kinds_v2"}));
    must(world().rewind(2));
    must(world().replay());
    EXPECT_EQ(get(named("knight"), "e.Attributes", "hp"), "3");
    EXPECT_EQ(get(named("thing"), "k.Everything", "belt[1].amount"), "7");
}

TEST_F(History, SaysOnceThatACheckpointIsBeyondItsMemory) {
    must(world().keepHistory({.memory = 100, .interval = 2}));
    hostLog();
    step(10);
    const std::string log = hostLog();
    EXPECT_TRUE(contains(log, "no history can be kept: a checkpoint takes"));
    EXPECT_EQ(std::ranges::count(log, '\n'), 1);
    EXPECT_FALSE(world().rewind(1));
}

TEST_F(History, EndsWithAnOpenedSave) {
    const std::string bytes = must(world().saveBytes(host::SaveFormat::snapshot));
    step(5);
    must(world().openBytes(bytes, "save"));
    step(2);
    EXPECT_FALSE(world().rewind(3));
    must(world().rewind(2));
}

TEST_F(History, IsReproducedFromARecordingWithItsRewinds) {
    must(world().record(directory() / "run"));
    playWithInput(60);
    must(world().rewind(20));
    must(world().replay(5));
    step(10);
    set(named("hero"), "g.Walker", "x", "7");
    must(world().stopRecording());

    host::Runtime other({.log = [](const host::LogEntry&) {}});
    must(other.loadDirectories({directory()}));
    host::World& copy = *must(other.openRecordedWorld(directory() / "run"));
    EXPECT_FALSE(must(copy.replay()).difference);
    EXPECT_EQ(copy.hash(), world().hash());
    EXPECT_EQ(copy.frame(), 55U);
}

/// With an engine that is part of the program, and acts through its typed view.
class EngineHistory : public History {
protected:
    EngineHistory() {
        auto describe = [](Plugin& plugin) {
            plugin.resource<Stick>();
            plugin.message<Kick>();
            plugin.component<Cart>();
            plugin.component<Wheel>().needs<Cart>();
            plugin.actor<Cart>("n.Cart");
        };
        must(runtime().link(makePlugin("engine", "1.0.0", describe)));
    }
};

TEST_F(EngineHistory, HasWhatTheEngineDoesThroughItsViewAndThroughAResourcesAddress) {
    const World view = viewOf("engine");
    auto* const stick = view.resource<Stick>();
    must(view.pool("n.Cart").create({.size = 2}, Cart{5}));
    const Actor cart = view.spawn("n.Cart", Cart{1});
    for (int frame = 0; frame < 30; ++frame) {
        stick->tilt = frame % 4;
        must(cart.send(Kick{frame}));
        if (frame == 10) {
            const Actor other = view.acquire("n.Cart");
            must(view.producers().touch({{cart}, {other}}));
            must(other.set(Cart{static_cast<int>(view.random().bits() % 100)}));
            other.sendAfter(0.1, Kick{1000});
            must(cart.fields().write("n.Cart", "place", Datum::json("3")));
            view.build().with(Cart{9}).commit();
        } else if (frame == 14) {
            must(view.producers().correct(cart, {1, 2, 3}));
            view.clone(cart);
            must(view.producers().clear(Queue::contacts));
        }
        step();
    }
    const std::uint64_t hash = world().hash();
    must(world().rewind(30));
    EXPECT_EQ(replayed(), "the same");
    EXPECT_EQ(world().hash(), hash);
    EXPECT_TRUE(cart.alive()) << "the view outlasts a rewind";
}

TEST_F(EngineHistory, HasARefusedSpawnBecauseItUsesUpAHandle) {
    const World view = viewOf("engine");
    step();
    EXPECT_FALSE(view.spawn(Spawn{}, Wheel{}).alive());
    const Actor cart = view.spawn("n.Cart");
    must(cart.set(Cart{7}));
    step();
    must(world().rewind(2));
    EXPECT_EQ(replayed(), "the same");
    EXPECT_EQ(get(cart.handle(), "n.Cart"), R"({"place":7})");
    EXPECT_EQ(hostLog().find("could not be repeated"), std::string::npos);
}

TEST_F(EngineHistory, AWriteThroughAnAddressIsInputAlsoAtTheStartAndAfterAReload) {
    const auto tilt = [&]() -> int& { return viewOf("engine").resource<Stick>()->tilt; };
    must(world().keepHistory({.frames = 0}));
    must(world().keepHistory());
    tilt() = 7;
    step();
    must(world().rollBack(1));
    EXPECT_EQ(tilt(), 0);

    step(50);
    must(runtime().reload({"saga"}));
    tilt() = 1;
    step(2);
    must(world().rollBack(2));
    EXPECT_EQ(tilt(), 0);
    tilt() = 1;
    step(2);
    EXPECT_EQ(must(world().rewind(40)).detour, "");
    EXPECT_EQ(tilt(), 0);
}

TEST_F(EngineHistory, ShowsAFrameAsItWasAfterAReloadAndComparesAtCheckpoints) {
    const Actor cart = viewOf("engine").spawn("n.Cart");
    viewOf("engine").resource<Stick>()->tilt = 2;
    step(200);
    must(rebuild({"saga_v2"}));
    const host::Rewound rewound = must(world().rewind(49));
    EXPECT_EQ(rewound.frame, 151U);
    EXPECT_FALSE(rewound.approximate);
    EXPECT_EQ(get(named("hero"), "g.Walker", "hurt"), "true") << "as the old code left it";
    EXPECT_EQ(cart.get<Cart>()->place, 302);
    set(named("hero"), "g.Walker", "x", "0");
    EXPECT_EQ(replayed(), "frames 152 to 160: actor hero, g.Walker.x: 160, then 9");
}

TEST_F(EngineHistory, GoesToACheckpointIfTheEngineHasStateOfItsOwn) {
    int fuel = 0;
    auto describe = [&](Plugin& plugin) {
        plugin.dependsOn("engine", "1.0");
        plugin.uses<Stick>();
        plugin.system("n.burn", {},
                      [&](World world, const Tick&) { world.resource<Stick>()->tilt = ++fuel; });
    };
    must(runtime().link(makePlugin("motor", "1.0.0", describe)));
    step(100);
    must(rebuild({"saga_v2"}));
    const host::Rewound rewound = must(world().rewind(10));
    EXPECT_EQ(rewound.frame, 80U);
    EXPECT_TRUE(contains(rewound.detour, "frame 100: n.Stick.tilt: 100, then 120"));
    EXPECT_EQ(viewOf("engine").resource<Stick>()->tilt, 80);
}

TEST_F(EngineHistory, FindsTheExactFrameWithACheckpointForEach) {
    must(world().keepHistory({.interval = 1}));
    step(160);
    must(rebuild({"saga_v2"}));
    must(world().rewind(20));
    EXPECT_EQ(replayed(), "frame 150: actor hero, g.Walker.hurt: true, then false");
}

}  // namespace
}  // namespace graft::test
