#include "plugins/physics_stage.hpp"

#include <algorithm>

namespace graft::test {
namespace {

using physics::DistanceJoint;
using physics::Hinge;
using physics::Joints;

class PhysicsJoints : public Physics {
protected:
    /// A bar that lies to the right of a hinge at its left end.
    Actor bar(Vec3 end, Hinge hinge, float length = 2) const {
        hinge.anchor = {-length / 2, 0, 0};
        return make(
            "bar", Transform{end + Vec3{length / 2, 0, 0}},
            Body{.motion = Motion::dynamic, .colliders = {{.width = length, .height = 0.1F}}},
            Joints{.hinges = {hinge}});
    }

    Actor weight(Vec3 position, const DistanceJoint& joint) const {
        const Actor made = crate(position, "weight");
        must(made.add(Joints{.distances = {joint}}));
        return made;
    }

    /// Links of half a unit, to the right of the origin.
    std::vector<Actor> chain(int count) const {
        std::vector<Actor> links;
        links.reserve(static_cast<std::size_t>(count));
        for (int link = 0; link < count; ++link) {
            links.push_back(bar({0.5F * static_cast<float>(link), 0, 0},
                                {.other = link > 0 ? links.back() : Actor()}, 0.5F));
        }
        return links;
    }

    static Hinge& hingeOf(Actor actor) { return actor.get<Joints>()->hinges[0]; }

    float gapAt(Actor actor) const {
        const Hinge& hinge = actor.get<const Joints>()->hinges[0];
        const auto at = [](Actor on, Vec3 anchor) {
            return core::fromSpace(core::worldTransform(on), anchor);
        };
        return core::length(at(actor, hinge.anchor) -
                            at(hinge.other.in(engine()), hinge.otherAnchor.value_or(Vec3{})));
    }

    float widestGapIn(const std::vector<Actor>& links, int count) const {
        float widest = 0;
        for (int frame = 0; frame < count; ++frame) {
            frames();
            for (const Actor link : links) {
                widest = std::max(widest, gapAt(link));
            }
        }
        return widest;
    }
};

TEST_F(PhysicsJoints, AHingeFromASceneFillsInItsOtherEndAndSwingsAboutIt) {
    ASSERT_EQ(tryScene(R"(
        {"name": "post", "components": {
            "core.Transform": {"position": {"x": 1}, "rotation": {"z": 90}, "scale": {"x": 2}},
            "physics.Body": {}}},
        {"name": "sign", "components": {
            "core.Transform": {"position": {"x": 2, "y": 4}},
            "physics.Body": {"motion": "dynamic", "colliders": [{}]},
            "physics.Joints": {"hinges": [{"other": "post", "anchor": {"x": -1}}]}}})"),
              "ok");
    const Actor sign = engine().find("sign");
    EXPECT_LT(widestGapIn({sign}, 38), 1e-3);
    EXPECT_TRUE(isNear(hingeOf(sign).otherAnchor.value_or(Vec3{}), {2, 0, 0}));
    EXPECT_NEAR(hingeOf(sign).restAngle.value_or(0), -90, 1e-3);
    EXPECT_TRUE(isNear(placeOf(sign), {1, 3, 0}, 0.1F)) << "a quarter of its swing is over";
}

TEST_F(PhysicsJoints, ALimitHoldsAWeightOnALongArmAlsoWhenMirroredOrAcrossHalfATurn) {
    const Actor plain = bar({}, {.minAngle = -30, .maxAngle = 10});
    plain.get<Body>()->colliders = {{.width = 0.1F, .height = 0.1F, .offset = {4, 0, 0}}};
    const Actor mirrored = bar({0, 20, 0}, {.minAngle = -30, .maxAngle = 10});
    mirrored.get<Transform>()->scale.x = -1;
    const Actor turned = bar({0, 40, 0}, {.minAngle = -10, .maxAngle = 30});
    turned.get<Transform>()->rotation.z = 170;
    for (int frame = 0; frame < 120; ++frame) {
        frames();
        ASSERT_GT(angleOf(plain), -30.1);
    }
    EXPECT_NEAR(angleOf(plain), -30, 0.1);
    EXPECT_NEAR(angleOf(mirrored), 30, 0.1);
    EXPECT_NEAR(angleOf(turned), -160, 0.1);
    EXPECT_TRUE(isAllAtRest());
    EXPECT_NEAR(hingeOf(plain).limitTorque, 9.81 * 5 * std::cos(30 * core::radiansPerDegree), 0.1);

    hingeOf(plain).minAngle = 5;
    frames(20);
    EXPECT_NEAR(angleOf(plain), 5, 0.1);
}

TEST_F(PhysicsJoints, AMotorKeepsItsSpeedWithinItsTorque) {
    const Actor strong = bar({}, {.motorSpeed = 45, .maxMotorTorque = 11});
    const Actor weak = bar({0, 9, 0}, {.motorSpeed = 45, .maxMotorTorque = 5});
    const Actor braked = bar({0, 18, 0}, {.maxMotorTorque = 11});
    const Actor stopped = bar({0, 27, 0}, {.maxAngle = 20, .motorSpeed = 45, .maxMotorTorque = 99});
    frames(60);
    EXPECT_NEAR(spinOf(strong), 45, 0.01);
    EXPECT_LT(angleOf(weak), -30);
    EXPECT_FLOAT_EQ(std::abs(hingeOf(weak).motorTorque), 5);
    EXPECT_NEAR(angleOf(braked), 0, 0.01);
    EXPECT_NEAR(hingeOf(braked).motorTorque, 9.81, 0.01);
    EXPECT_TRUE(isNear(hingeOf(braked).force, {0, 9.81F, 0}, 0.01F));
    EXPECT_NEAR(angleOf(stopped), 20, 0.1);
}

TEST_F(PhysicsJoints, ACarWithTwoHingesDrivesOnWheelsThatItOverlaps) {
    floor();
    const Actor car =
        body("car", {-5, 0.8F, 0}, {.motion = Motion::dynamic, .colliders = {{.width = 3}}});
    Joints axles;
    for (const float x : {-1.0F, 1.0F}) {
        axles.hinges.push_back({.other = ball({x - 5, 0.5F, 0}),
                                .anchor = {x, -0.3F, 0},
                                .motorSpeed = 2 / core::radiansPerDegree,
                                .maxMotorTorque = 10});
    }
    must(car.add(axles));
    frames(120);
    EXPECT_EQ(trace("car"), Trace{});
    EXPECT_TRUE(isNear(speedOf(car), {1, 0, 0}, 0.02F));
    EXPECT_NEAR(placeOf(car).y, 0.8, 0.02);
}

TEST_F(PhysicsJoints, JoinedBodiesCollideOnlyIfAskedToButTheirTriggersAlwaysMeet) {
    const Actor ground = floor();
    const Actor tied = weight({0, 0.5F, 0}, {.other = ground, .length = 3, .rope = true});
    tied.get<Joints>()->distances[0].collides = true;
    tied.get<Body>()->colliders.push_back({.trigger = true});
    EXPECT_EQ(edges(60),
              (Trace{"floor: collision enter weight up", "floor: trigger enter weight 0/1"}));
    EXPECT_TRUE(isAllAtRest());
    tied.get<Joints>()->distances[0].collides = false;
    EXPECT_EQ(edges(120),
              (Trace{"floor: collision exit weight", "floor: trigger exit weight 0/1"}));
    EXPECT_NEAR(placeOf(tied).y, -3.5, 0.01);
    tied.get<Body>()->velocity.y = 100;
    frames(10);
    EXPECT_GT(placeOf(tied).y, 2) << "no speed makes them meet";
}

TEST_F(PhysicsJoints, ARodPushesAndPullsARopeOnlyPullsAndASpringSags) {
    const Actor rod = weight({0, 2, 0}, {});
    const Actor rope = weight({5, 2, 0}, {.otherAnchor = {5, 0, 0}, .rope = true});
    const Actor spring = weight({9, -2, 0}, {.otherAnchor = {9, 0, 0}, .frequency = 1});
    const Actor bungee =
        weight({14, 0, 0}, {.otherAnchor = {14, 0, 0}, .length = 2, .rope = true, .frequency = 1});
    frames(30);
    EXPECT_NEAR(speedOf(bungee).y, -9.81 / 2, 1e-3);
    frames(300);
    EXPECT_NEAR(placeOf(rod).y, 2, 1e-3);
    EXPECT_NEAR(placeOf(rope).y, -2, 1e-3);
    const float sag = 9.81F / (4 * 3.1416F * 3.1416F);
    EXPECT_NEAR(placeOf(spring).y, -2 - sag, 0.01);
    EXPECT_NEAR(placeOf(bungee).y, -2 - sag, 0.01);
    EXPECT_TRUE(isAllAtRest());
    EXPECT_NEAR(rod.get<Joints>()->distances[0].tension, -9.81, 0.01);
    EXPECT_NEAR(rope.get<Joints>()->distances[0].tension, 9.81, 0.01);
}

TEST_F(PhysicsJoints, AJointCausesNoCollisionCorrection) {
    const Actor pulled = weight({0, -5, 0}, {.length = 1});
    must(pulled.fields().add("w.Ears"));
    frames(5);
    EXPECT_NEAR(placeOf(pulled).y, -1, 1e-3);
    EXPECT_EQ(pulled.fields().read("w.Ears", "pushed.y").number(), 0);
}

TEST_F(PhysicsJoints, AChainOfTwentyLinksHoldsWhileItSwings) {
    for (const auto& [load, widest] : {std::pair(1.0F, 0.01F), std::pair(20.0F, 0.05F)}) {
        const std::vector<Actor> links = chain(20);
        links.back().get<Body>()->mass = load;
        EXPECT_LT(widestGapIn(links, 300), widest) << load;
        std::ranges::for_each(links, [](Actor link) { must(link.destroy()); });
    }
}

TEST_F(PhysicsJoints, ABridgeBearsACrateAndSleepsAndWakesAsOne) {
    const std::vector<Actor> links = chain(20);
    links.back().get<Joints>()->hinges.push_back(
        {.anchor = {0.25F, 0, 0}, .otherAnchor = Vec3{9.8F, 0, 0}});
    for (const Actor link : links) {
        link.get<Body>()->drag = 2;
    }
    const Actor load = crate({4.9F, 1, 0});
    load.get<Body>()->mass = 5;
    EXPECT_LT(widestGapIn(links, 720), 0.02);
    EXPECT_GT(placeOf(load).y, -1);
    EXPECT_TRUE(isAllAtRest());
    must(links.front().remove<Joints>());
    frames();
    EXPECT_FALSE(world().getResource("physics.Physics", "sleepers[0]"));
}

TEST_F(PhysicsJoints, ASleeperFallsWhenItsJointOrTheOtherActorGoesInAnyWay) {
    const std::vector<std::function<Result(Actor, Actor)>> ways{
        [](Actor, Actor other) { return other.destroy(); },
        [](Actor, Actor other) { return other.setActive(false); },
        [](Actor, Actor other) { return other.setEnabled<Body>(false); },
        [](Actor holder, Actor) { return holder.setEnabled<Joints>(false); },
        [](Actor holder, Actor) { return holder.remove<Joints>(); },
        [](Actor holder, Actor) { return holder.set(Joints{}); }};
    for (std::size_t way = 0; way < 2 * ways.size(); ++way) {
        const Actor hook = make("hook", Transform{}, Body{});
        const Actor lamp = crate({0, -2, 0});
        const auto [holder, other] = way % 2 == 0 ? std::pair(hook, lamp) : std::pair(lamp, hook);
        must(holder.add(Joints{.distances = {{.other = other}}}));
        frames(40);
        EXPECT_TRUE(isAllAtRest()) << way;
        must(way < 6 ? ways[way / 2](lamp, hook) : ways[way / 2](holder, other));
        if (way % 4 < 2) {
            restore(host::SaveFormat::json);
        }
        frames(30);
        EXPECT_LT(placeOf(lamp).y, -3) << way;
        lamp.destroy();
        hook.destroy();
    }
}

TEST_F(PhysicsJoints, ItFollowsAnOtherThatMovesOrJumpsAndHoldsAgainWhenThatIsBack) {
    const Actor crane = make("crane", Transform{}, Body{.motion = Motion::kinematic});
    const Actor hung = weight({0, -2, 0}, {.other = crane});
    frames(40);
    crane.get<Transform>()->position.y = 1;
    frames(40);
    EXPECT_NEAR(placeOf(hung).y, -1, 1e-3);
    crane.get<Body>()->velocity.y = 2;
    frames(30);
    EXPECT_NEAR(placeOf(hung).y, 0, 1e-3);
    EXPECT_NEAR(speedOf(hung).y, 2, 1e-3);
    must(crane.setActive(false));
    frames(60);
    EXPECT_EQ(hung.get<Joints>()->distances[0].tension, 0);
    must(crane.setActive(true));
    frames(3);
    EXPECT_NEAR(placeOf(crane).y - placeOf(hung).y, 2, 1e-3);
}

TEST_F(PhysicsJoints, AnEditOfTheSceneStartsASleepingMotorAndHasTheHingeFilledInAnew) {
    const auto sceneWith = [](const std::string& speed) {
        return R"({"actors": [{"name": "mill", "components": {
            "core.Transform": {"position": {"x": 3}},
            "physics.Joints": {"hinges": [{"maxMotorTorque": 50, "motorSpeed": )" +
               speed + R"(}]},
            "physics.Body": {"motion": "dynamic", "colliders": [{}]}}}]})";
    };
    must(world().loadSceneText(sceneWith("0"), "mill"));
    const Actor mill = engine().find("mill");
    frames(40);
    EXPECT_TRUE(isAllAtRest());
    for (const int speed : {30, -10}) {
        must(world().reloadSceneText(sceneWith(std::to_string(speed)), "mill"));
        frames(60);
    }
    EXPECT_NEAR(angleOf(mill), 20, 0.01);
    EXPECT_TRUE(isNear(placeOf(mill), {3, 0, 0}));
    EXPECT_NEAR(hingeOf(mill).restAngle.value_or(0), 30, 0.01);
}

TEST_F(PhysicsJoints, NamesTheActorAndTheFieldOfABadOne) {
    const auto refusalOf = [&](const std::string& joints) {
        return tryScene(R"({"name": "odd", "components": {"core.Transform": {}, "physics.Body": {},
                            "physics.Joints": )" +
                        joints + "}}");
    };
    EXPECT_TRUE(contains(refusalOf(R"({"hinges": [{}, {"minAngle": 20, "maxAngle": 10}]})"),
                         "odd: physics.Joints: hinges[1].maxAngle is 10, but must be from 20"));
    EXPECT_TRUE(contains(refusalOf(R"({"distances": [{"length": -1}]})"),
                         "odd: physics.Joints: distances[0].length is -1"));
    const Actor loop = bar({}, {});
    EXPECT_TRUE(contains(outcome(loop.set(Joints{.hinges = {{.other = loop}}})),
                         "hinges[0].other is the actor itself"));
    hingeOf(loop).motorSpeed = 1e9F;
    weight({9, 0, 0}, {.other = make("nail", Transform{})});
    trace();
    frames(3);
    const Trace lines = trace();
    ASSERT_EQ(lines.size(), 2U);
    EXPECT_TRUE(contains(lines[0], "bar: physics.Joints: hinges[0].motorSpeed is 1e+09"));
    EXPECT_TRUE(contains(lines[1], "weight: physics.Joints: a joint's other is \"nail\", which"));
}

TEST_F(PhysicsJoints, TheyAreExactWhileTheySwingSleepAndBreak) {
    const std::vector<Actor> links = chain(6);
    hingeOf(links[2]) = {.other = links[1], .anchor = {-0.25F, 0, 0}, .minAngle = -9};
    hingeOf(links[0]).maxMotorTorque = 3;
    weight({3, -1, 0}, {.other = links.back(), .frequency = 2});
    const Actor hook = make("hook", Transform{{20, 0, 0}}, Body{});
    const Actor lamp = weight({20, -1, 0}, {.other = hook, .rope = true});
    EXPECT_TRUE(isExactFor(64, [&](int frame) {
        if (frame == 48) {
            EXPECT_TRUE(world().getResource("physics.Physics", "sleepers[0]"));
            must(hook.destroy());
        }
    }));
    EXPECT_LT(placeOf(lamp).y, -1.3);
}

}  // namespace
}  // namespace graft::test
