#pragma once

#include "support/standard_stage.hpp"

#include <graft/host/survey.hpp>
#include <graft/plugins/physics.hpp>

#include <cmath>
#include <functional>

namespace graft::test {

using physics::Body;
using physics::Motion;

class Physics : public StandardStage {
protected:
    using Transform = core::Transform;
    using Part = physics::Collider;

    Physics() {
        linkEngine<Transform, core::Parent, Body, physics::Settings, physics::Shapes,
                   physics::OneWay, physics::ConstantForce, physics::Joints>({"core", "physics"});
    }

    /// An actor that logs its contacts.
    Actor body(std::string_view name, Vec3 position, const Body& value) const {
        const Actor made = make(name, Transform{position}, value);
        must(made.fields().add("w.Ears"));
        return made;
    }

    /// Its top is at zero.
    Actor floor() const { return body("floor", {0, -0.5F, 0}, {.colliders = {{.width = 20}}}); }

    Actor ball(Vec3 position, std::string_view name = "ball") const {
        return body(name, position,
                    {.motion = Motion::dynamic, .colliders = {{.form = physics::Form::circle}}});
    }

    Actor zone(Vec3 position) const {
        return body("zone", position, {.colliders = {{.width = 2, .height = 2, .trigger = true}}});
    }

    /// Each frame's lines, joined. Frames in a row that are alike count once.
    Trace story(int count) {
        Trace told;
        for (int frame = 0; frame < count; ++frame) {
            frames();
            std::string line;
            for (const std::string& part : trace()) {
                line += (line.empty() ? "" : "; ") + part;
            }
            if (told.empty() || told.back() != line) {
                told.push_back(line);
            }
        }
        return told;
    }

    /// The `enter` and `exit` lines of some frames.
    Trace edges(int count = 3) {
        frames(count);
        Trace lines = trace();
        std::erase_if(lines, [](const std::string& line) { return contains(line, " stay "); });
        return lines;
    }

    /// A unit box that logs nothing.
    Actor crate(Vec3 position, std::string_view name = "") const {
        return make(name, Transform{position},
                    Body{.motion = Motion::dynamic, .colliders = {Part{}}});
    }

    /// A dynamic body that logs its contacts, and has only these colliders.
    Actor shaped(std::string_view name, Vec3 position, const physics::Shapes& shapes) const {
        const Actor made = body(name, position, {.motion = Motion::dynamic});
        must(made.add(shapes));
        return made;
    }

    /// An upright capsule with no friction, which is 1 wide and 2 high.
    Actor hero(Vec3 feet) const {
        const Actor made = shaped("hero", feet + Vec3{0, 1, 0}, {.capsules = {{.friction = 0}}});
        made.get<Body>()->keepsAngle = true;
        return made;
    }

    /// Plays some frames from the present state in several ways, and compares the outcomes:
    /// undisturbed, with reloads and saves, and after a rewind and a rollback. `act(frame)` is
    /// called before each frame. The World is left after the last.
    testing::AssertionResult isExactFor(
        int count, const std::function<void(int)>& act = [](int) {}) {
        const std::string start = must(world().saveBytes(host::SaveFormat::snapshot));
        const auto run = [&](const std::function<void(int)>& disturb) {
            must(world().openBytes(start, "save"));
            for (int frame = 0; frame < count; ++frame) {
                act(frame);
                disturb(frame);
                frames();
            }
            return world().hash();
        };
        const std::uint64_t expected = run([](int) {});
        const auto interrupt = [&](int frame) {
            if (frame % 16 == 1) {
                reload("physics");
            } else if (frame % 3 == 0) {
                restore(frame % 2 == 0 ? host::SaveFormat::json : host::SaveFormat::snapshot);
            }
        };
        if (run(interrupt) != expected) {
            return testing::AssertionFailure() << "a reload or a save changes the game";
        }
        bool replaysAlike = true;
        const auto goBack = [&](int frame) {
            if (frame % 5 == 0) {
                must(world().keepHistory());
                frames(4);
                must(world().rewind(3));
                replaysAlike = !must(world().replay()).difference && replaysAlike;
                must(world().rollBack(4));
                must(world().keepHistory({.frames = 0}));
            }
        };
        return testing::AssertionResult(run(goBack) == expected && replaysAlike)
               << "a rewind changes the game";
    }

    void switchGravityOff() const { engine().resource<physics::Settings>()->gravity = {}; }

    /// Frames of one fixed step of that length.
    void play(double seconds, double step) const {
        must(engine().clock().setFixedStep(step));
        for (long frame = std::lround(seconds / step); frame > 0; --frame) {
            must(world().step(step));
        }
    }

    /// Whether some more frames write no Transform and no Body.
    bool isAllAtRest() const {
        frames(2);
        const Moment moment = engine().now();
        frames(3);
        return host::Survey(world()).changedSince("core.Transform", moment).empty() &&
               host::Survey(world()).changedSince("physics.Body", moment).empty();
    }

    static Vec3 placeOf(Actor actor) { return actor.get<const Transform>()->position; }
    static float angleOf(Actor actor) { return actor.get<const Transform>()->rotation.z; }
    static float spinOf(Actor actor) { return actor.get<const Body>()->spin; }
    static Vec3 speedOf(Actor actor) { return actor.get<const Body>()->velocity; }
};

}  // namespace graft::test
