// Bodies at rest, and what wakes them, also when the plugin has not seen the change happen.
#include "plugins/physics_stage.hpp"

namespace graft::test {
namespace {

class PhysicsRest : public Physics {
protected:
    /// Makes the change with and without a restore after it, and leaves the World some frames on.
    testing::AssertionResult goesOnAlike(const std::function<void()>& change) {
        const std::string before = must(world().saveBytes(host::SaveFormat::snapshot));
        std::vector<std::uint64_t> hashes;
        for (const bool restores : {true, false}) {
            must(world().openBytes(before, "save"));
            frames(2);
            trace();
            change();
            if (restores) {
                restore(host::SaveFormat::json);
            }
            frames(40);
            hashes.push_back(world().hash());
        }
        return testing::AssertionResult(hashes[0] == hashes[1]) << "a restore changes the game";
    }

    Actor the(std::string_view name) const { return engine().find(name); }
};

/// Two crates sleep on a floor.
class PhysicsSleepers : public PhysicsRest {
protected:
    PhysicsSleepers() {
        make("floor", Transform{{0, -0.5F, 0}}, core::Parent{make("ground", Transform{})},
             Body{.colliders = {{.width = 20}}});
        make("wedge", Transform{{8, 5, 0}}, Body{.colliders = {Part{}}});
        crate({0, 0.52F, 0}, "lower");
        crate({0, 1.54F, 0}, "upper");
        frames(120);
        EXPECT_TRUE(isAllAtRest());
    }

    float height() const { return placeOf(the("upper")).y; }
};

TEST_F(PhysicsSleepers, APlainWriteToOneWakesBoth) {
    EXPECT_TRUE(goesOnAlike([&] { the("lower").get<Transform>()->position.x = 3; }));
    EXPECT_LT(height(), 0.6);
}

TEST_F(PhysicsSleepers, ASmallerColliderWakesThem) {
    EXPECT_TRUE(goesOnAlike([&] { the("lower").get<Body>()->colliders[0].height = 0.5F; }));
    EXPECT_LT(height(), 1.1);
}

TEST_F(PhysicsSleepers, OtherGravityWakesThem) {
    EXPECT_TRUE(goesOnAlike([&] { engine().resource<physics::Settings>()->gravity.y = 5; }));
    EXPECT_GT(height(), 2);
}

TEST_F(PhysicsSleepers, TheyFallWhenTheFloorsParentIsLowered) {
    EXPECT_TRUE(goesOnAlike([&] { the("ground").get<Transform>()->position.y = -0.5F; }));
    EXPECT_NEAR(height(), 1.03, 0.03);
}

TEST_F(PhysicsSleepers, TheyFallThroughAFloorThatNoLongerMeetsThem) {
    EXPECT_TRUE(goesOnAlike([&] { the("floor").get<Body>()->colliders[0].mask = 2; }));
    EXPECT_LT(height(), 0);
}

TEST_F(PhysicsSleepers, AFixedBodyThatIsMovedOntoOnePushesItAway) {
    EXPECT_TRUE(goesOnAlike([&] { the("wedge").get<Transform>()->position = {0.8F, 1.6F, 0}; }));
    EXPECT_LT(placeOf(the("upper")).x, -0.19);
}

TEST_F(PhysicsSleepers, AFloorThatBeginsToMoveCarriesThem) {
    EXPECT_TRUE(goesOnAlike([&] {
        the("floor").get<Body>()->motion = Motion::kinematic;
        the("floor").get<Body>()->velocity.y = 1.5F;
    }));
    EXPECT_NEAR(height(), 2.53, 0.05);
}

TEST_F(PhysicsSleepers, AContactEntersAgainAfterItsActorWasOffForAMoment) {
    must(the("upper").fields().add("w.Ears"));
    EXPECT_TRUE(goesOnAlike([&] {
        must(the("lower").setActive(false));
        must(the("lower").setActive(true));
    }));
    EXPECT_EQ(edges(0),
              (Trace{"upper: collision exit lower", "upper: collision enter lower down"}));
}

TEST_F(PhysicsSleepers, NeitherAReloadNorATriggerWakesThem) {
    reload("physics");
    zone({0, 1, 0});
    EXPECT_EQ(edges().size(), 3U);
    EXPECT_EQ(host::toJson(must(world().getResource("physics.Physics", "awake"))), "[]");
}

TEST_F(PhysicsSleepers, ARayBetweenFramesSeesPlainWritesAtOnce) {
    const auto hit = [&] { return physics::castRay(engine(), {8, 9, 0}, {8, -9, 0}); };
    EXPECT_EQ(hit().actor, ActorRef(the("wedge")));
    the("wedge").get<Transform>()->position.x = 30;
    EXPECT_EQ(hit().actor, ActorRef(the("floor")));
    the("ground").get<Transform>()->position.y = -2;
    EXPECT_NEAR(hit().point.y, -2, 1e-4);
    Body& held = *the("upper").get<Body>();
    EXPECT_EQ(hit().actor, ActorRef(the("floor")));
    held.colliders[0].width = 17;
    EXPECT_EQ(hit().actor, ActorRef(the("upper")));
}

TEST_F(PhysicsSleepers, RaysOfOnePhaseSeeNotifiedWritesAtOnceAndPlainOnesAfterAFlush) {
    std::vector<ActorRef> hits;
    const auto cast = [&] {
        hits.push_back(physics::castRay(engine(), {8, 9, 0}, {8, -9, 0}).actor);
    };
    auto describe = [&](Plugin& plugin) {
        plugin.system("w.aim", {}, [&](World, const Tick&) {
            cast();
            the("wedge").get<Transform>()->position.x = 30;
            cast();
            must(the("upper").set(Transform{{8, 7, 0}}));
            cast();
            must(the("upper").set(Transform{{40, 7, 0}}));
        });
        plugin.system("w.aimAgain", {.phase = Phase::lateUpdate},
                      [&](World, const Tick&) { cast(); });
    };
    must(runtime().link(makePlugin("aimer", "1.0", describe)));
    frames();
    EXPECT_EQ(hits,
              (std::vector<ActorRef>{the("wedge"), the("wedge"), the("upper"), the("floor")}));
}

TEST_F(PhysicsRest, OfEqualHitsARayGivesTheLowestHandleAndIndex) {
    std::vector<Actor> twins;
    twins.reserve(20);
    for (int i = 0; i < 20; ++i) {
        twins.push_back(make("", Transform{}, Body{.colliders = {Part{}, Part{}}}));
    }
    for (const Actor first : twins) {
        const physics::RayHit hit = physics::castRay(engine(), {-9e4F, 0.1F, 0}, {5, 0.1F, 0});
        EXPECT_EQ(hit.actor, ActorRef(first));
        EXPECT_EQ(hit.collider, 0U);
        EXPECT_TRUE(isNear(hit.point, {-0.5F, 0.1F, 0}));
        must(first.destroy());
    }
}

TEST_F(PhysicsRest, APyramidAndATowerStandAndComeToRest) {
    make("floor", Transform{{0, -0.5F, 0}}, Body{.colliders = {{.width = 100}}});
    Actor peak;
    Actor top;
    for (int row = 0; row < 20; ++row) {
        const auto level = static_cast<float>(row);
        for (int column = 0; column < 20 - row; ++column) {
            peak =
                crate({1.05F * (static_cast<float>(column) + level / 2), 0.5F + 1.01F * level, 0});
        }
        top = row < 12 ? crate({-10, 0.6F + 1.1F * level, 0}) : top;
    }
    frames(600);
    EXPECT_TRUE(isNear(placeOf(peak), {9.975F, 19.76F, 0}, 0.06F));
    EXPECT_TRUE(isNear(placeOf(top), {-10, 11.67F, 0}, 0.06F));
    EXPECT_TRUE(isAllAtRest());
}

TEST_F(PhysicsRest, AHeapOfMixedBodiesInABinComesToRest) {
    make("bin", Transform{},
         Body{.colliders = {{.width = 8, .offset = {0, -0.5F, 0}},
                            {.height = 60, .offset = {-3.5F, 30, 0}},
                            {.height = 60, .offset = {3.5F, 30, 0}}}});
    for (int i = 0; i < 40; ++i) {
        const auto index = static_cast<float>(i);
        make("", Transform{{2 * math::sin(index), 1 + 0.8F * index, 0}, {0, 0, 37 * index}},
             Body{.motion = Motion::dynamic,
                  .colliders = {{.form = static_cast<physics::Form>(i % 3 / 2),
                                 .height = 0.6F,
                                 .bounce = 0.1F * static_cast<float>(i % 6)}},
                  .spinDrag = 0.5F});
    }
    frames(1500);
    EXPECT_TRUE(isAllAtRest());
}

// The file was saved with the plugin of release 1.0.0, with two bodies at rest in a trigger.
TEST_F(PhysicsRest, TheTouchesOfTheFirstReleaseOpenWholeAndGoOn) {
    must(world().open(inSource("tests/plugins/physics_first_release.json")));
    EXPECT_TRUE(must(world().parked()).empty());
    for (const char* name : {"zone", "crate"}) {
        must(the(name).fields().add("w.Ears"));
    }
    EXPECT_EQ(edges(120), Trace{});
    frames();
    EXPECT_EQ(trace(), (Trace{"zone: trigger stay floor", "crate: collision stay floor",
                              "zone: trigger stay crate", "crate: trigger stay zone",
                              "crate: collision stay ball"}));
    EXPECT_TRUE(isAllAtRest());
}

}  // namespace
}  // namespace graft::test
