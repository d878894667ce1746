// Names, layers, scenes, peers and relatives.
#include "plugins/tree_stage.hpp"

namespace graft::test {
namespace {

using Belonging = TreeStage;
using core::Transform;

TEST_F(Belonging, AnActorChangesItsNameAndTakesItsDescendantsToAnotherLayer) {
    ASSERT_EQ(
        load(textOf(
            R"({"name": "a", "archetype": "turret", "children": [{"name": "apart", "layer": "ui"}]})")),
        "ok");
    const Actor turret = at("a");
    must(turret.setName("gunner"));
    must(turret.setName(turret.name().substr(0, 3)));
    EXPECT_EQ(at("gun"), turret);
    EXPECT_FALSE(at("a"));

    must(world().setPresented("cellar", false));
    during("x: lateUpdate", [&] {
        must(turret.setLayer("cellar"));
        EXPECT_FALSE(at("gun/head/barrel").live());
    });
    scene(R"({"name": "x", "components": {"w.Late": {}}})");
    frames();
    EXPECT_EQ(at("gun/head").layer(), "cellar");
    EXPECT_EQ(at("gun/apart").layer(), "ui");
    must(turret.setLayer(""));
    EXPECT_TRUE(at("gun/head/barrel").live());
}

TEST_F(Belonging, WhatAnActorSpawnsGoesWithItsSceneAlsoAfterASave) {
    ASSERT_EQ(load(textOf(R"({"name": "boss", "layer": "roof"})"), "levels/one.json"), "ok");
    const Actor bar = at("boss").spawn({.archetype = "turret", .name = "bar"});
    EXPECT_EQ(childOf(bar, "head").layer(), "roof");
    EXPECT_EQ(childOf(bar, "head").scene(), "one.json");
    childOf(bar, "head").spawn({.name = "spark", .layer = "air"});
    EXPECT_EQ(engine().spawn({.name = "score"}).scene(), "");
    must(at("boss").spawn({.archetype = "turret", .name = "pet"}).leaveScene());
    restore(host::SaveFormat::json);
    at("spark").spawn({.name = "smoke"});

    must(world().unloadScene("levels/one.json"));
    EXPECT_TRUE(at("score"));
    EXPECT_TRUE(isTurret(at("pet")));
    EXPECT_EQ(world().count(), 4U);
}

TEST_F(Belonging, WhatATeardownSpawnsDoesNotOutlastTheScene) {
    ASSERT_EQ(load(textOf(R"({"name": "boss"})")), "ok");
    bool hasSpawned = false;
    engine().onDestroyed(
        [&](Actor actor) { hasSpawned = hasSpawned || actor.spawn({.name = "debris"}).alive(); });
    must(world().unloadScene("level"));
    EXPECT_TRUE(hasSpawned);
    EXPECT_EQ(world().count(), 0U);
}

TEST_F(Belonging, ARewindRestoresWhatBelongsToAScene) {
    ASSERT_EQ(load(textOf(R"({"name": "boss"})")), "ok");
    must(world().keepHistory());
    frames(2);
    at("boss").spawn({.name = "bar"});
    must(at("boss").leaveScene());
    frames(2);
    must(world().rewind(3));
    EXPECT_EQ(at("boss").scene(), "level");
    EXPECT_EQ(engine().spawn({.name = "other"}).scene(), "");
}

TEST_F(Belonging, EachPeerGetsAPlayerWhichGoesWhenThePeerLeaves) {
    Trace heard;
    engine().onPeer([&](std::uint64_t peer, bool joined) {
        heard.push_back((joined ? "+" : "-") + std::to_string(peer));
    });
    must(world().addPeer(7));
    ASSERT_EQ(load(textOf("", turretPrefab, R"("player": "turret",)")), "ok");
    frames();
    restore();
    must(world().addPeer(3));
    EXPECT_EQ(outcome(world().addPeer(3)), "duplicate: peer 3 has joined already");
    restore(host::SaveFormat::json);
    frames();
    EXPECT_EQ(std::vector(engine().peers().begin(), engine().peers().end()),
              (std::vector<std::uint64_t>{0, 3, 7}));
    EXPECT_EQ(at("player").peer(), 0U);
    EXPECT_EQ(at("player-3/head/barrel").peer(), 3U);
    EXPECT_EQ(at("player-7").spawn({.name = "shot"}).peer(), 7U);

    must(world().removePeer(7));
    must(world().removePeer(0));
    EXPECT_EQ(outcome(world().removePeer(7)), "absent: peer 7 has not joined");
    restore();
    EXPECT_EQ(world().count(), 4U);
    EXPECT_EQ(at("shot").peer(), 7U);
    EXPECT_EQ(engine().peers().size, 1U);
    EXPECT_EQ(heard, (Trace{"+7", "+3", "-7", "-0"}));
}

TEST_F(Belonging, PeersAreRecordedAndReplayed) {
    ASSERT_EQ(load(textOf("", turretPrefab, R"("player": "turret",)")), "ok");
    must(world().record(directory() / "run.rec"));
    for (const std::uint64_t peer : {5U, 6U}) {
        must(world().addPeer(peer));
        frames(2);
    }
    must(at("player-5").spawn({.name = "shot"}).setPeer(6));
    must(world().removePeer(5));
    frames();
    must(world().stopRecording());
    host::World& again = *must(runtime().openRecordedWorld(directory() / "run.rec"));
    EXPECT_FALSE(must(again.replay()).difference);
    EXPECT_EQ(again.hash(), world().hash());
    EXPECT_EQ(again.view().find("shot").peer(), 6U);
}

TEST_F(Belonging, AVetoedActorGetsNoHookAndNoObserver) {
    int created = 0;
    engine().onCreated([&](Actor) { ++created; });
    const Subscription veto = engine().onCreating([&](Actor actor) {
        return actor.get<const Transform>() == nullptr ||
               actor.get<const Transform>()->position.x < 5;
    });
    EXPECT_TRUE(engine().spawn("w.Dummy", Transform{{4, 0, 0}}));
    EXPECT_FALSE(
        engine().build({}).with(Transform{{5, 0, 0}}).with("w.Ears", Datum::json("{}")).commit());
    EXPECT_EQ(engine().lastFailure().status(), GRAFT_ERROR_VETOED);
    EXPECT_EQ(created, 1);
    EXPECT_EQ(trace(), Trace{});
    veto.cancel();
    engine().onCreating([](Actor) { return false; });
    EXPECT_FALSE(engine().spawn("w.Dummy"));
    EXPECT_EQ(world().count(), 1U);
}

TEST_F(Belonging, ReparentingLeavesAnActorWhereItIs) {
    const Actor ship = make("ship", Transform{{10, 0, 1}, {30, 20, 90}, {2, 2, 2}});
    const Actor dock = make("dock", Transform{{-3, 4, 0}, {0, 0, 45}});
    const Transform place{{1, 2, 3}, {10, 0, 5}, {1, 3, 1}};
    const Actor crate = make("crate", place);
    const auto expectInPlace = [&](Actor parent) {
        const Transform now = core::worldTransform(crate);
        EXPECT_EQ(crate.parent(), parent);
        EXPECT_TRUE(isNear(now.position, place.position, 1e-3F));
        EXPECT_TRUE(isNear(now.rotation, place.rotation, 1e-2F));
        EXPECT_TRUE(isNear(now.scale, place.scale));
    };
    during("x: lateUpdate", [&] {
        EXPECT_TRUE(core::reparent(crate, ship).queued());
        expectInPlace({});
    });
    scene(R"({"name": "x", "components": {"w.Late": {}}})");
    frames();
    expectInPlace(ship);
    must(core::reparent(crate, dock));
    expectInPlace(dock);
    EXPECT_FALSE(core::reparent(dock, crate));
    EXPECT_TRUE(isNear(core::worldTransform(dock).position, {-3, 4, 0}));
    must(core::reparent(crate, {}));
    expectInPlace({});
}

TEST_F(Belonging, AChildCanFollowItsParentsSwitchAtAnyDepth) {
    const Actor root = make("root", Transform{});
    Actor last = root;
    for (int level = 0; level < 60; ++level) {
        last = make("", Transform{}, core::Parent{last}, core::ActiveWithParent{});
    }
    const Actor apart = make("apart", Transform{}, core::Parent{root});
    must(root.setActive(false));
    EXPECT_FALSE(last.active());
    EXPECT_TRUE(apart.active());
    EXPECT_FALSE(make("late", Transform{}, core::Parent{last}, core::ActiveWithParent{}).active());
    restore();
    must(root.setActive(true));
    EXPECT_TRUE(at("late").active());
}

TEST_F(Belonging, CoreSetsTheLevelOfDetailByDistance) {
    const auto at = [](std::string_view name, int x, std::string_view component) {
        return std::string(R"({"name": ")")
            .append(name)
            .append(R"(", "components": {"core.Transform": {"position": {"x": )")
            .append(std::to_string(x))
            .append("}}, ")
            .append(component)
            .append("}}");
    };
    const std::string_view rule = R"("core.DetailByDistance": {"distance": 10, "highestLevel": 2})";
    scene(at("camera", 0, R"("core.Camera": {})") + "," + at("a", 9, rule) + "," +
          at("b", 19, rule) + "," + at("c", 500, rule));
    const auto levels = [&] {
        frames();
        std::string text;
        for (const char* name : {"a", "b", "c"}) {
            text += std::to_string(engine().find(name).levelOfDetail());
        }
        return text;
    };
    EXPECT_EQ(levels(), "012");
    scene(at("hero", 505, R"("core.Focus": {})"));
    EXPECT_EQ(levels(), "220");
    must(world().setEnabled(named("a"), "core.DetailByDistance", false));
    EXPECT_EQ(levels(), "020");
}

}  // namespace
}  // namespace graft::test
