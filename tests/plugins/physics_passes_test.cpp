// What a body hears of the colliders that it crosses within one step.
#include "plugins/physics_stage.hpp"

#include <algorithm>
#include <array>

namespace graft::test {
namespace {

class PhysicsPasses : public Physics {
protected:
    PhysicsPasses() { switchGravityOff(); }

    static Body bullet(Motion motion, bool trigger, float speed) {
        return {.motion = motion,
                .colliders = {{.form = physics::Form::circle, .radius = 0.05F, .trigger = trigger}},
                .velocity = {speed, 0, 0},
                .fast = true};
    }

    /// What the shot hears in the next frames. It then destroys both.
    Trace volley(const Body& shot, const Body& target) {
        const std::array made{body("shot", {-5.3F, 0, 0}, shot), make("it", Transform{}, target)};
        Trace heard = edges(10);
        std::ranges::for_each(made, [](Actor each) { must(each.destroy()); });
        trace();
        return heard;
    }
};

TEST_F(PhysicsPasses, NoMixOfATriggerAndASpeedIsMissed) {
    const Trace heard{"shot: trigger enter it", "shot: trigger exit it"};
    for (const float speed : {60.0F, 1000.0F, 1e5F}) {
        for (const Motion motion : {Motion::kinematic, Motion::dynamic}) {
            for (const auto& [isShotOne, isTargetOne] :
                 {std::pair(true, false), {false, true}, {true, true}}) {
                SCOPED_TRACE(testing::Message() << speed << " " << isShotOne << isTargetOne);
                Body shot = bullet(motion, isShotOne, speed);
                const Body wall{.colliders = {{.width = 0.02F, .trigger = isTargetOne}}};
                EXPECT_EQ(volley(shot, wall), heard);
                EXPECT_EQ(volley(shot, bullet(motion, isTargetOne, -speed)), heard);
                shot.fast = false;
                EXPECT_EQ(volley(shot, wall), heard);
            }
        }
    }
}

TEST_F(PhysicsPasses, AKinematicBodyHearsOfTheWallThatItCrosses) {
    EXPECT_EQ(volley(bullet(Motion::kinematic, false, 1000), {.colliders = {{.width = 0.02F}}}),
              (Trace{"shot: collision enter it right", "shot: collision exit it"}));
}

TEST_F(PhysicsPasses, OnlyWhatIsOnTheWayIsMet) {
    const auto gate = [&](std::string_view name, Vec3 position) {
        make(name, Transform{position},
             Body{.colliders = {{.width = 0.1F, .height = 0.1F, .trigger = true}}});
    };
    make("wall", Transform{{4.55F, 0, 0}}, Body{.colliders = {{.height = 50, .bounce = 1}}});
    gate("before", {2, 2, 0});
    gate("after", {2, 6, 0});
    gate("behind", {6, 6, 0});
    gate("between", {0, 4, 0});
    Body shot = bullet(Motion::dynamic, false, 480);
    shot.velocity.y = 480;
    shot.colliders[0].friction = 0;
    body("shot", {}, shot);
    frames();
    EXPECT_EQ(trace("trigger"), (Trace{"shot: trigger enter before", "shot: trigger enter after"}));
}

TEST_F(PhysicsPasses, BodiesThatCrossAtDifferentTimesDoNotMeet) {
    Body riser = bullet(Motion::kinematic, true, 0);
    riser.velocity.y = 600;
    body("riser", {0, -2, 0}, riser);
    body("runner", {-8, 0, 0}, bullet(Motion::kinematic, true, 600));
    EXPECT_EQ(edges(), Trace{});
}

TEST_F(PhysicsPasses, ACarriedTriggerAndASpinningBladePassNothing) {
    make("post", Transform{{5, 0, 0}}, Body{.colliders = {{.width = 0.05F}}});
    const Actor cart =
        make("cart", Transform{}, Body{.motion = Motion::kinematic, .velocity = {600, 0, 0}});
    must(body("tip", {}, bullet(Motion::fixed, true, 0)).add(core::Parent{cart}));
    EXPECT_EQ(edges(), (Trace{"tip: trigger enter post", "tip: trigger exit post"}));

    body("blade", {5, 3, 0},
         {.motion = Motion::kinematic,
          .colliders = {{.width = 8, .height = 0.05F, .trigger = true}},
          .spin = 180 * 60});
    EXPECT_EQ(edges(1), Trace{"blade: trigger enter post"});
}

TEST_F(PhysicsPasses, ABodyThatLeavesATriggerExitsInThatStep) {
    make("zone", Transform{}, Body{.colliders = {{.trigger = true}}});
    const Actor shot = body("shot", {}, bullet(Motion::dynamic, false, 0));
    EXPECT_EQ(edges(), Trace{"shot: trigger enter zone"});
    shot.get<Body>()->velocity.x = 600;
    EXPECT_EQ(edges(1), Trace{"shot: trigger exit zone"});
}

}  // namespace
}  // namespace graft::test
