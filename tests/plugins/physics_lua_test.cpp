// The calls of physics in Lua.
#include "plugins/physics_stage.hpp"

namespace graft::test {
namespace {

class PhysicsInLua : public Physics {
protected:
    void SetUp() override {
        if (!GRAFT_HAS_ARENA) {
            GTEST_SKIP() << "it needs lua";
        }
        must(runtime().load("lua"));
        switchGravityOff();
    }

    /// A unit box at the origin, with a mass of 6 and an inertia of 1, which runs the source.
    Actor scripted(const std::string& source) {
        const std::string name = "s" + std::to_string(++files_);
        asset(name + ".lua", source);
        scene(R"({"name": ")" + name + R"(", "components": {"core.Transform": {},
            "physics.Body": {"motion": "dynamic", "mass": 6, "colliders": [{}]},
            "lua.Scripts": ")" +
              name + R"(.lua"}})");
        return engine().find(name);
    }

    /// What the statements log as they run in `start`.
    std::string logOf(const std::string& statements) {
        must(scripted("function start(self) " + statements + " end").destroy());
        const Trace lines = trace();
        return lines.size() == 1 ? lines[0] : "not one line";
    }

private:
    int files_ = 0;
};

TEST_F(PhysicsInLua, ACastGivesActorPointNormalDistanceAndCollider) {
    make("wall", Transform{{5, 0, 0}}, Body{.colliders = {{.trigger = true}, {.groups = 2}}});
    const auto hitOf = [&](const std::string& call) {
        return logOf("local a, p, n, d, c = world." + call +
                     " print(a and ('%s %g %g %s %s'):format(a:name(), p.x, n.x, d, c))");
    };
    EXPECT_EQ(hitOf("castBox({width = 2}, {}, {x = 9})"), "wall 4.5 -1 3.5 1");
    EXPECT_EQ(hitOf("castCapsule({width = 2, height = 1}, {}, {x = 9})"), "wall 4.5 -1 3.5 1");
    EXPECT_EQ(hitOf("castCircle(1.5, {}, {x = 9}, {hitsTriggers = true})"), "wall 4.5 -1 3.0 0");
    EXPECT_EQ(hitOf("castCircle(1, {}, {x = 9}, {mask = 1})"), "nil");
    EXPECT_EQ(hitOf("castRay({x = -3}, {x = 9})"), "wall 4.5 -1 nil nil");
    EXPECT_EQ(logOf("print(world.castRay({x = -3}, {x = 9}, {except = false}) == self)"), "true");
    EXPECT_EQ(logOf("print(world.castRay({x = 9}, {}, {except = world.find('wall')}) == self)"),
              "true");
    EXPECT_TRUE(contains(logOf("world.castBox({radius = 1}, {}, {})"), "a size has the numbers"));
    EXPECT_TRUE(contains(logOf("world.castRay({}, {}, {mask = -1})"), "a filter has mask from"));
}

TEST_F(PhysicsInLua, PushesChangeTheBodyOrGiveNilAndAMessage) {
    const Actor pushed = scripted(R"(function start(self)
        assert(world.applyImpulse(self, {x = 6}))
        assert(world.applyImpulse(self, {y = 6}, {x = 0.5}))
        assert(world.applyAngularImpulse(self, -1))
        assert(world.applyForce(self, {y = 12}, 0.5, {x = 1}))
        assert(world.applyTorque(self, -4, 0.25))
    end)");
    frames(40);
    EXPECT_TRUE(isNear(speedOf(pushed), {1, 2, 0}));
    EXPECT_NEAR(spinOf(pushed) * core::radiansPerDegree, 3 - 1 + 6 - 1, 1e-3);
    make("wall", Transform{{50, 0, 0}}, Body{});
    EXPECT_TRUE(contains(logOf("print(select(2, world.applyImpulse(world.find('wall'), {})))"),
                         "the actor has no dynamic physics.Body"));
}

TEST_F(PhysicsInLua, AForceFromAnyTickHookIsTheSameAtAnyFrameRate) {
    for (const std::string hook : {"update", "fixedUpdate", "lateUpdate"}) {
        for (const int rate : {20, 144}) {
            const Actor pushed = scripted(
                "function " + hook + "(self, tick) world.applyForce(self, {x = 6}, tick.dt) end");
            for (int frame = 0; frame < rate; ++frame) {
                must(world().step(1.0 / rate));
            }
            must(pushed.slots().remove(pushed.slots().next()));
            frames(4);
            EXPECT_NEAR(speedOf(pushed).x, 1, 0.02) << hook << " at " << rate;
            must(pushed.destroy());
        }
    }
}

TEST_F(PhysicsInLua, AScriptDropsThroughALedge) {
    engine().resource<physics::Settings>()->gravity.y = -10;
    make("ledge", Transform{{0, -1, 0}}, Body{.colliders = {Part{}}}, physics::OneWay{});
    const Actor dropper = scripted("function onCollision(self) world.dropThrough(self) end");
    frames(60);
    EXPECT_LT(placeOf(dropper).y, -3);
}

}  // namespace
}  // namespace graft::test
