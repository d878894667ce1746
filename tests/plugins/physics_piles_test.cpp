// The limit on how many colliders a body may overlap.
#include "plugins/physics_stage.hpp"

#include <cmath>
#include <numbers>

namespace graft::test {
namespace {

class PhysicsPiles : public Physics {
protected:
    /// They are named by their numbers.
    std::vector<Actor> pile(int count, const Body& value) const {
        std::vector<Actor> made;
        made.reserve(static_cast<std::size_t>(count));
        for (int i = 0; i < count; ++i) {
            made.push_back(make(std::to_string(i), Transform{}, value));
        }
        return made;
    }

    /// Whether a new Simulation admits the same bodies in the next frame.
    bool isSameAfterARestore() {
        const std::string save = must(world().saveBytes(host::SaveFormat::snapshot));
        frames();
        const std::uint64_t hash = world().hash();
        must(world().openBytes(save, "save"));
        frames();
        return hash == world().hash();
    }
};

TEST_F(PhysicsPiles, ABodyWaitsWithAllThatItHasUntilThereIsRoom) {
    const Body dense{.motion = Motion::dynamic, .colliders = std::vector<Part>(1024)};
    const std::vector<Actor> bodies = pile(2, dense);
    bodies[1].get<Body>()->velocity.x = 3;
    frames(5);
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 1U);
    EXPECT_TRUE(contains(lines[0], "1: physics.Body: it overlaps too many solid colliders"));
    EXPECT_TRUE(contains(lines[0], "groups and mask"));
    EXPECT_EQ(placeOf(bodies[1]), Vec3{});
    EXPECT_EQ(speedOf(bodies[1]), (Vec3{3, 0, 0}));
    EXPECT_EQ(physics::castRay(engine(), {0, 5, 0}, {}).actor, ActorRef(bodies[1]));

    must(bodies[0].destroy());
    frames(10);
    EXPECT_NEAR(placeOf(bodies[1]).x, 0.5, 1e-3);
}

TEST_F(PhysicsPiles, TheLimitIsAsStatedAndSparesTheFloor) {
    const Actor ground = make("floor", Transform{{0, -0.9F, 0}}, Body{.colliders = {Part{}}});
    pile(258, {.motion = Motion::dynamic, .colliders = {{.form = physics::Form::circle}}});
    ground.get<Body>()->colliders[0].width = 2;
    frames();
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_TRUE(contains(lines[0], "256: physics.Body: it overlaps too many"));
    EXPECT_TRUE(contains(lines[1], "257: physics.Body: it overlaps too many"));
}

TEST_F(PhysicsPiles, BodiesInAPileOfTriggersStillMoveAndCollide) {
    make("floor", Transform{{0, -1.1F, 0}}, Body{.colliders = {{.width = 20, .mask = 4}}});
    std::vector<Part> parts(40, {.trigger = true});
    parts[0] = {.groups = 4, .mask = 1};
    const std::vector<Actor> bodies = pile(30, {.motion = Motion::dynamic, .colliders = parts});
    frames(30);
    EXPECT_EQ(trace("it has too many trigger contacts").size(), 29U);
    EXPECT_NEAR(placeOf(bodies.back()).y, -0.085, 0.01);
    EXPECT_TRUE(isSameAfterARestore());
}

TEST_F(PhysicsPiles, CollidersThatDoNotMeetHaveNoLimit) {
    pile(3000, {.colliders = {Part{}}});
    const std::vector<Actor> ghosts =
        pile(3000, {.motion = Motion::dynamic, .colliders = {{.groups = 2, .mask = 4}}});
    frames(3);
    EXPECT_EQ(trace(), Trace{});
    EXPECT_LT(placeOf(ghosts.back()).y, 0);
}

TEST_F(PhysicsPiles, AFloorAndAZoneHoldAnyNumberOfBodies) {
    make("floor", Transform{{0, -0.5F, 0}}, Body{.colliders = {{.width = 3000}}});
    body("zone", {0, 1, 0}, {.colliders = {{.width = 3000, .trigger = true}}});
    Actor last;
    for (int i = 0; i < 600; ++i) {
        last = crate({2 * static_cast<float>(i), 0.515F, 0});
    }
    frames();
    EXPECT_EQ(trace().size(), 600U);
    frames(5);
    EXPECT_EQ(trace("too many"), Trace{});
    EXPECT_NEAR(placeOf(last).y, 0.515, 0.01);
}

TEST_F(PhysicsPiles, ABodyAtRestIsCrowdedOutAndComesBackAlikeWhateverIsCached) {
    body("coin", {}, {.colliders = {{.width = 0.5F, .trigger = true}}});
    frames();
    const std::vector<Actor> walls = pile(257, {.colliders = {Part{}}});
    must(walls[0].setActive(false));
    EXPECT_EQ(edges().size(), 256U);
    must(walls[0].setActive(true));
    EXPECT_TRUE(isSameAfterARestore());
    EXPECT_FALSE(trace("coin: physics.Body: it has too many trigger contacts").empty());
    must(walls[7].destroy());
    EXPECT_EQ(edges().size(), 256U);
    EXPECT_TRUE(isSameAfterARestore());
}

TEST_F(PhysicsPiles, ACrowdOfFastBodiesMakesLaterImpactsWaitForTheNextStep) {
    const auto shoot = [&](Vec3 from, Vec3 velocity) {
        return make("", Transform{from},
                    Body{.motion = Motion::dynamic,
                         .colliders = {{.form = physics::Form::circle}},
                         .velocity = velocity,
                         .fast = true});
    };
    constexpr int count = 500;
    for (int i = 0; i < count; ++i) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / count;
        const Vec3 from{100 * std::cos(angle), 100 * std::sin(angle), 0};
        shoot(from, from * -120.0F);
    }
    const Actor left = shoot({-10, 5000, 0}, {600, 0, 0});
    shoot({10, 5000, 0}, {-600, 0, 0});
    frames();
    EXPECT_NEAR(placeOf(left).x, -0.5, 0.05);
    EXPECT_EQ(speedOf(left).x, 600);
    EXPECT_TRUE(isSameAfterARestore());
    EXPECT_LT(speedOf(left).x, 1);
    EXPECT_LT(placeOf(left).x, 0);
}

TEST_F(PhysicsPiles, CrossingsOfMovingBodiesAreLimitedToo) {
    for (int i = 0; i < 260; ++i) {
        make("", Transform{{static_cast<float>(i + 1), 0, 0}},
             Body{.motion = Motion::kinematic,
                  .colliders = {{.width = 0.1F, .trigger = true}},
                  .velocity = {0, 0.1F, 0}});
    }
    body("shot", {},
         {.motion = Motion::kinematic, .colliders = {Part{}}, .velocity = {300 * 60, 0, 0}});
    frames();
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 257U);
    EXPECT_TRUE(contains(lines[0], "shot: physics.Body: it crosses too many moving colliders"));
}

}  // namespace
}  // namespace graft::test
