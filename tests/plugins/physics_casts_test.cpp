#include "plugins/physics_stage.hpp"

#include <random>

namespace graft::test {
namespace {

using physics::Outline;
using physics::ShapeHit;

class PhysicsCasts : public Physics {
protected:
    ShapeHit cast(const Outline& outline, Vec3 from, Vec3 way,
                  const physics::RayFilter& filter = {}) const {
        return physics::castShape(engine(), outline, from, from + way, filter);
    }
};

TEST_F(PhysicsCasts, EachOutlineStopsWhereItFirstTouches) {
    const Actor ground = floor();
    const std::vector<std::pair<Outline, float>> heights{{Outline::box(1, 3), 1.5F},
                                                         {Outline::box(2, 2, 45), std::sqrt(2.0F)},
                                                         {Outline::circle(0.7F), 0.7F},
                                                         {Outline::capsule(1, 4), 2},
                                                         {Outline::capsule(1, 4, 90), 0.5F}};
    for (const auto& [outline, height] : heights) {
        const ShapeHit hit = cast(outline, {2, 6, 0}, {0, -20, 0});
        EXPECT_EQ(hit.actor, ActorRef(ground));
        EXPECT_TRUE(isNear(hit.centre, {2, height, 0}));
        EXPECT_TRUE(isNear(hit.point, {2, 0, 0}));
        EXPECT_TRUE(isNear(hit.normal, {0, 1, 0}));
        EXPECT_NEAR(hit.distance, 6 - height, 1e-4);
        EXPECT_FALSE(cast(outline, {2, 6, 0}, {0, height - 5.99F, 0}).actor);
    }
    const ShapeHit corner = cast(Outline::circle(1), {10.6F, 5, 0}, {0, -9, 0});
    EXPECT_TRUE(isNear(corner.point, {10, 0, 0}));
    EXPECT_TRUE(isNear(corner.normal, {0.6F, 0.8F, 0}));
    EXPECT_TRUE(isNear(cast(Outline::box(2, 2), {10.6F, 5, 0}, {0, -9, 0}).point, {9.8F, 0, 0}));
}

TEST_F(PhysicsCasts, ItHasTheFilterAndTheTiesOfARay) {
    const Actor left = body("left", {-0.5F, 0, 0}, {.colliders = {{.trigger = true}, {}, {}}});
    const Actor right = body("right", {0.5F, 0, 0}, {.colliders = {{.groups = 3}}});
    const auto down = [&](const physics::RayFilter& filter) {
        const ShapeHit hit = cast(Outline::box(1, 1), {0.2F, 5, 0}, {0, -9, 0}, filter);
        return std::pair(hit.actor, hit.collider);
    };
    EXPECT_EQ(down({}), std::pair(ActorRef(left), 1U));
    EXPECT_EQ(down({.hitsTriggers = true}), std::pair(ActorRef(left), 0U));
    EXPECT_EQ(down({.except = left}).first, ActorRef(right));
    EXPECT_EQ(down({.mask = 2}).first, ActorRef(right));
    must(left.setActive(false));
    EXPECT_EQ(down({}).first, ActorRef(right));
    right.get<Transform>()->position.x = 3;
    EXPECT_FALSE(down({}).first);
}

TEST_F(PhysicsCasts, InAFrameItSeesANotifiedWriteOfShapesAtOnce) {
    const Actor post = make("post", Transform{}, Body{}, physics::Shapes{.capsules = {{}}});
    must(post.fields().add("w.Late"));
    std::vector<float> distances;
    during("post: lateUpdate", [&] {
        const auto look = [&] {
            distances.push_back(cast(Outline::circle(1), {0, 5, 0}, {0, -9, 0}).distance);
        };
        look();
        must(post.set(physics::Shapes{.capsules = {{.height = 4}}}));
        look();
        must(post.setEnabled<physics::Shapes>(false));
        look();
    });
    frames();
    EXPECT_EQ(distances, (std::vector<float>{3, 2, 0}));
}

TEST_F(PhysicsCasts, ABodyAtRestInACornerFindsTheGroundAndTheWallAndNoSeam) {
    for (int tile = -9; tile <= 0; ++tile) {
        make("ground", Transform{{static_cast<float>(tile), -0.5F, 0}}, Body{.colliders = {{}}});
        make("wall", Transform{{1, 9.5F + static_cast<float>(tile), 0}}, Body{.colliders = {{}}});
    }
    const Actor resting = hero({});
    for (const int wait : {0, 60}) {
        frames(wait);
        for (const Outline& outline : {Outline::capsule(1, 2), Outline::box(1, 2)}) {
            const auto look = [&](Vec3 way) {
                return cast(outline, placeOf(resting), way, {.except = resting});
            };
            EXPECT_EQ(look({0, -0.05F, 0}).actor.in(engine()).name(), "ground");
            EXPECT_TRUE(isNear(look({0, -0.05F, 0}).normal, {0, 1, 0}));
            EXPECT_EQ(look({0.05F, 0, 0}).actor.in(engine()).name(), "wall");
            EXPECT_FALSE(look({-8, 0, 0}).actor);
            EXPECT_FALSE(look({0, 8, 0}).actor);
        }
    }
}

TEST_F(PhysicsCasts, WhatItStartsInStopsItOnlyOnTheWayFurtherIn) {
    floor();
    for (const Outline& outline : {Outline::box(1, 1), Outline::circle(0.5F)}) {
        for (const Vec3 way : {Vec3{1, -1, 0}, Vec3{}}) {
            const ShapeHit hit = cast(outline, {0, -0.1F, 0}, way);
            EXPECT_EQ(hit.distance, 0);
            EXPECT_NEAR(hit.depth, 0.6, 1e-5);
            EXPECT_TRUE(isNear(hit.normal, {0, 1, 0}));
        }
        EXPECT_FALSE(cast(outline, {0, -0.1F, 0}, {1, 1, 0}).actor);
        EXPECT_FALSE(cast(outline, {0, 0.51F, 0}, {}).actor);
    }
}

TEST_F(PhysicsCasts, AOneWayPlatformStopsItOnlyFromAbove) {
    must(floor().add(physics::OneWay{}));
    const Outline feet = Outline::box(1, 1);
    EXPECT_TRUE(cast(feet, {0, 3, 0}, {0, -9, 0}).actor);
    EXPECT_TRUE(cast(feet, {0, 0.49F, 0}, {0, -0.1F, 0}).actor);
    EXPECT_FALSE(cast(feet, {0, 0.3F, 0}, {0, -9, 0}).actor) << "it is half-way through";
    EXPECT_FALSE(cast(feet, {0, -3, 0}, {0, 9, 0}).actor);
    EXPECT_FALSE(cast(feet, {-15, 0, 0}, {9, 0, 0}).actor);
}

// Triggers are found by other code, so they can judge it.
TEST_F(PhysicsCasts, ATriggerOfTheSameOutlineOverlapsJustBeyondTheHitAndNotBefore) {
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same run each time
    const auto any = [&](float low, float high) {
        return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
    };
    const Actor target = make("target", Transform{}, Body{}, physics::Shapes{});
    const Actor probe = body("probe", {}, {});
    for (int round = 0; round < 90; ++round) {
        const std::array<physics::Shapes, 3> forms{
            {{.capsules = {{any(0.2F, 3), any(0.2F, 3)}}},
             {.capsules = {{2, 2}}},
             {.polygons = {{.points = {{-1, -1}, {any(0, 2), -1}, {any(-1, 1), 1}}}}}}};
        must(target.set(forms[random() % 3]));
        must(target.set(Transform{{}, {0, 0, any(0, 360)}}));
        const physics::Capsule own{any(0.2F, 2), any(0.2F, 2), {}, any(0, 360), true};
        must(probe.set(physics::Shapes{.capsules = {own}}));
        const Vec3 from = core::rotated({6, 0, 0}, {0, 0, any(0, 360)});
        const ShapeHit hit =
            cast(Outline::capsule(own.width, own.height, own.angle), from, from * -2);
        ASSERT_EQ(hit.actor, ActorRef(target)) << round;
        for (const float away : {0.015F, -0.002F, 9.0F}) {
            must(probe.set(Transform{hit.centre + hit.normal * away}));
            frames();
            ASSERT_EQ(trace("enter").size(), away < 0 ? 1U : 0U) << round;
        }
    }
}

TEST_F(PhysicsCasts, ABadOutlineHitsNothingAndIsLoggedOnce) {
    floor();
    for (int count = 0; count < 2; ++count) {
        EXPECT_FALSE(cast(Outline::circle(-1), {0, 5, 0}, {0, -9, 0}).actor);
        EXPECT_FALSE(cast({.rounding = 2}, {0, 5, 0}, {0, -9, 0}).actor);
        EXPECT_FALSE(cast({}, {0, 5, 0}, {0, -1e9F, 0}).actor);
    }
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_TRUE(contains(lines[0], "a shape cast's width is -2"));
    EXPECT_TRUE(contains(lines[1], "a shape cast's rounding is 2"));
    EXPECT_TRUE(contains(lines[2], "a shape cast's to.y is"));
}

}  // namespace
}  // namespace graft::test
