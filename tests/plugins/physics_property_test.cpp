// Random scenes with random changes: one run is left alone, and its twin is saved, reloaded and
// rewound at random frames.
#include "plugins/physics_stage.hpp"
#include "support/property.hpp"

#include <random>

namespace graft::test {
namespace {

class Yard : public Physics {
public:
    /// With `hasExtras` there are also capsules, polygons, one-way platforms, joints and forces.
    Yard(std::uint32_t seed, bool hasExtras) : random_(seed), hasExtras_(hasExtras) {
        add({0, -0.5F, 0}, {.colliders = {{.width = 60}}});
        // Physics watches a few ancestors in one way, and many in another.
        for (unsigned count = below(3) == 0 ? 40 : 3; count > 0; --count) {
            const Actor root = make("", Transform{{between(-9, 9), between(0, 2), 0}});
            actors_.emplace_back(root);
            must(add({}, {.colliders = {{.width = 0.2F, .height = 0.2F, .trigger = below(2) == 0}}})
                     .add(core::Parent{root}));
        }
        for (unsigned count = 4 + below(20); count > 0; --count) {
            add(somewhere(), anyBody());
        }
        for (unsigned count = hasExtras ? 20 : 0; count > 0; --count) {
            giveExtra(pick());
        }
    }

    void TestBody() override {}

    /// It begins anew, since history does not see the plain writes that an engine makes.
    void keepHistory() {
        must(world().keepHistory({.frames = 0}));
        must(world().keepHistory({.interval = 5}));
    }

    void changeSome() {
        for (unsigned count = below(12) == 0 ? 1 + below(3) : 0; count > 0; --count) {
            change(pick());
        }
        if (hasExtras_ && below(6) == 0) {
            changeExtra(pick());
        }
    }

    /// Gives a ray's answer and the events.
    std::string playFrame() {
        std::ostringstream seen;
        if (below(3) == 0) {
            const physics::RayHit hit =
                physics::castRay(engine(), somewhere(), somewhere(), {.hitsTriggers = true});
            seen << std::hexfloat << hit.actor.handle() << hit.collider << hit.point << hit.normal;
        }
        if (hasExtras_ && below(3) == 0) {
            const physics::ShapeHit hit = physics::castShape(
                engine(), {1, between(0.4F, 2), between(0, 0.2F), between(0, 90)}, somewhere(),
                somewhere());
            seen << std::hexfloat << hit.actor.handle() << hit.collider << hit.point << hit.depth;
        }
        trace();
        must(world().step(below(8) == 0 ? 3.0 / 60 : 1.0 / 60));
        for (const std::string& line : trace()) {
            // Each build logs an error once.
            const bool isError = contains(line, "physics.") || contains(line, "core.Transform");
            seen << (isError ? "" : line + "\n");
        }
        return seen.str();
    }

    std::uint64_t hash() const { return world().hash(); }

    /// Most ways do nothing.
    void interrupt(unsigned way) {
        if (way == 0) {
            reload("physics");
        } else if (way == 1) {
            reload("core");
        } else if (way < 4) {
            restore(way == 2 ? host::SaveFormat::json : host::SaveFormat::snapshot);
        }
    }

    /// Plays frames with other changes, and then leaves the World as it was.
    void guessAndGoBack(std::uint32_t seed, std::uint64_t count) {
        const std::mt19937 random = std::exchange(random_, std::mt19937(seed));
        const std::vector<ActorRef> actors = actors_;
        must(world().keepHistory());
        for (std::uint64_t frame = 0; frame < count; ++frame) {
            playFrame();
            changeSome();
        }
        must(world().rollBack(count));
        must(world().keepHistory({.frames = 0}));
        trace();
        random_ = random;
        actors_ = actors;
    }

    bool rewindAndReplay(std::uint64_t count) {
        const std::uint64_t before = hash();
        const host::Rewound rewound = must(world().rewind(count));
        const host::Replayed replayed = must(world().replay());
        return !rewound.approximate && !replayed.difference && before == hash();
    }

    bool hasSleepers() {
        return !must(world().getResource("physics.Physics", "sleepers"))
                    .as<host::Value::List>()
                    ->empty();
    }

private:
    unsigned below(unsigned count) { return static_cast<unsigned>(random_() % count); }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(below(1000)) / 1000;
    }
    Vec3 somewhere() { return {between(-9, 9), between(0, 3), 0}; }
    Actor pick() { return actors_[below(static_cast<unsigned>(actors_.size()))].in(engine()); }

    Part anyPart() {
        return {.form = static_cast<physics::Form>(below(4) / 3),
                .width = between(0.2F, 2),
                .height = between(0.2F, 1),
                .radius = between(0.1F, 0.6F),
                .offset = {below(3) == 0 ? between(-1, 1) : 0, 0, 0},
                .trigger = below(6) == 0,
                .friction = between(0.3F, 1),
                .bounce = below(4) == 0 ? between(0, 0.8F) : 0,
                .mask = static_cast<std::uint16_t>(below(12) == 0 ? 2 : 1)};
    }

    Body anyBody() {
        const float pace = below(6) == 0 ? 200 : static_cast<float>(below(2));
        return {
            .motion = static_cast<Motion>(std::min(below(7), 2U)),
            .colliders = below(4) == 0 ? std::vector{anyPart(), anyPart()} : std::vector{anyPart()},
            .velocity = {between(-pace, pace), between(-pace, 0), 0},
            .spin = 20 * between(-pace, pace),
            .mass = between(0.5F, 4),
            .drag = between(0, 3),
            .spinDrag = between(1, 5),
            .keepsAngle = below(3) == 0,
            .fast = below(4) == 0};
    }

    Actor add(Vec3 position, const Body& value) {
        const Actor made = engine().spawn(
            {.name = std::to_string(actors_.size()), .layer = below(5) == 0 ? "wing" : ""},
            Transform{position}, value);
        must(made.fields().add("w.Ears"));
        actors_.emplace_back(made);
        return made;
    }

    /// Some of these are refused, as for an actor that is gone.
    void change(Actor actor) {
        switch (below(16)) {
            case 0:
                add(somewhere(), anyBody());
                return;
            case 1:
                actor.destroy();
                return;
            case 2:
                actor.setActive(false);
                actor.setActive(below(3) != 0);
                return;
            case 3:
                actor.setEnabled<Body>(!actor.enabled<Body>());
                return;
            case 4:
                engine().setPresented("wing", below(2) == 0);
                return;
            case 5:
                actor.set(core::Parent{pick()});
                return;
            case 6:
                below(2) == 0 ? actor.remove<core::Parent>() : actor.remove<Body>();
                return;
            case 7:
                actor.set(anyBody());
                return;
            case 8:
                engine().resource<physics::Settings>()->gravity.y = between(-20, -8);
                return;
            default:
                writePlainly(actor);
        }
    }

    void writePlainly(Actor actor) {
        auto* const local = actor.get<Transform>();
        auto* const value = actor.get<Body>();
        const unsigned way = below(8);
        if (local != nullptr && (way < 2 || value == nullptr)) {
            local->position = way == 0 ? somewhere() : local->position + Vec3{0, 0.01F, 0};
        } else if (value == nullptr) {
            return;
        } else if (way == 2) {
            local->scale.x = between(-2, 2);
        } else if (way == 3) {
            value->colliders[0] = anyPart();
        } else if (way == 4) {
            value->motion = static_cast<Motion>(below(3));
        } else if (way == 5) {
            value->mass = value->mass == 0 ? 1 : 0;
        } else {
            value->velocity = way == 6 ? somewhere() : Vec3{};
        }
    }

    physics::Shapes anyShapes() {
        physics::Shapes shapes;
        if (below(2) == 0) {
            shapes.capsules = {{.width = between(0.2F, 2),
                                .height = between(0.2F, 2),
                                .offset = {between(-1, 1), 0, 0},
                                .trigger = below(6) == 0}};
        }
        if (below(2) == 0) {
            shapes.polygons = {{.points = {{-1, 0}, {between(-1, 1), between(0.2F, 1)}, {1, 0}},
                                .trigger = below(6) == 0}};
        }
        return shapes;
    }

    physics::Joints anyJoints() {
        const auto anyOther = [&] { return below(4) == 0 ? ActorRef() : ActorRef(pick()); };
        physics::Joints joints;
        for (unsigned count = 1 + below(4) / 3; count > 0; --count) {
            if (below(2) == 0) {
                joints.hinges.push_back({.other = anyOther(),
                                         .anchor = {between(-1, 1), 0, 0},
                                         .minAngle = below(2) == 0 ? -180 : between(-40, 0),
                                         .motorSpeed = below(4) == 0 ? between(-90, 90) : 0,
                                         .maxMotorTorque = below(2) == 0 ? between(0, 50) : 0,
                                         .collides = below(3) == 0});
            } else {
                joints.distances.push_back({.other = anyOther(),
                                            .otherAnchor = {0, between(0, 1), 0},
                                            .rope = below(2) == 0,
                                            .frequency = below(3) == 0 ? between(1, 5) : 0,
                                            .collides = below(3) == 0});
            }
        }
        return joints;
    }

    void giveExtra(Actor actor) {
        const unsigned which = below(8);
        if (which < 3) {
            actor.set(anyShapes());
        } else if (which < 5) {
            actor.set(anyJoints());
        } else if (which == 5) {
            actor.set(physics::ConstantForce{.force = {between(-1, 1), -2, 0}});
        } else if (const Body* const value = actor.get<const Body>();
                   value != nullptr && (value->motion != Motion::dynamic || below(3) == 0)) {
            actor.set(physics::OneWay{});
        }
    }

    template <class Component>
    void switchOrRemove(Actor actor) {
        below(2) == 0 ? actor.remove<Component>()
                      : actor.setEnabled<Component>(!actor.enabled<Component>());
    }

    void changeExtra(Actor actor) {
        switch (below(12)) {
            case 0:
                return switchOrRemove<physics::Shapes>(actor);
            case 1:
                return switchOrRemove<physics::OneWay>(actor);
            case 2:
                return switchOrRemove<physics::ConstantForce>(actor);
            case 3:
                return switchOrRemove<physics::Joints>(actor);
            case 4:
                physics::applyImpulseAt(actor, {0, 8, 0}, somewhere());
                return;
            case 5:
                physics::applyForce(actor, {3, 20, 0}, between(0, 0.2F));
                return;
            case 6:
                physics::dropThrough(actor);
                return;
            case 7:
                if (auto* const shapes = actor.get<physics::Shapes>()) {
                    *shapes = anyShapes();
                }
                return;
            case 8:
                if (auto* const joints = actor.get<physics::Joints>()) {
                    *joints = anyJoints();
                }
                return;
            default:
                giveExtra(actor);
        }
    }

    std::mt19937 random_;
    bool hasExtras_;
    std::vector<ActorRef> actors_;
};

/// The parameter is whether the scenes have extras.
class PhysicsScenes : public testing::TestWithParam<bool> {
protected:
    static int runs() { return (isShortRun ? 2 : 8) / (GetParam() ? 2 : 1); }
};

TEST_P(PhysicsScenes, GoOnAlikeThroughSavesReloadsAndRewinds) {
    int withSleepers = 0;
    int compared = 0;
    EXPECT_TRUE(holds(runs(), 100, [&] {
        const auto seed =
            *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
        Yard steady(seed, GetParam());
        Yard disturbed(seed, GetParam());
        std::mt19937 when(seed);
        for (int round = 0; round < 240; ++round) {
            steady.changeSome();
            disturbed.changeSome();
            disturbed.interrupt(static_cast<unsigned>(when() % 40));
            const bool rewinds = when() % 40 == 0;
            const std::uint64_t count = rewinds ? 2 + when() % 12 : 1;
            if (rewinds) {
                disturbed.keepHistory();
            }
            for (std::uint64_t frame = 0; frame < count; ++frame) {
                const std::string expected = steady.playFrame();
                RC_ASSERT(disturbed.playFrame() == expected);
            }
            if (round % 20 == 19) {
                RC_ASSERT(disturbed.hash() == steady.hash());
                withSleepers += steady.hasSleepers() ? 1 : 0;
                ++compared;
            }
            if (rewinds) {
                RC_ASSERT(disturbed.rewindAndReplay(1 + when() % (count - 1)));
            }
        }
    }));
    EXPECT_GT(withSleepers, compared / 4) << "too little sleeps to show anything";
}

TEST_P(PhysicsScenes, GoOnAlikeAfterAGuessThatIsRolledBackInPlace) {
    EXPECT_TRUE(holds(runs(), 100, [&] {
        const auto seed =
            *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()));
        Yard steady(seed, GetParam());
        Yard guessing(seed, GetParam());
        for (unsigned round = 0; round < 240; ++round) {
            steady.changeSome();
            guessing.changeSome();
            if (round % 7 == 0) {
                guessing.guessAndGoBack(seed + round, 1 + round % 9);
            }
            const std::string expected = steady.playFrame();
            RC_ASSERT(guessing.playFrame() == expected);
        }
        RC_ASSERT(guessing.hash() == steady.hash());
    }));
}

INSTANTIATE_TEST_SUITE_P(Physics, PhysicsScenes, testing::Bool(),
                         [](const auto& each) { return each.param ? "withExtras" : "plain"; });

}  // namespace
}  // namespace graft::test
