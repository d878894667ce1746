// Physics against a b2World that is kept from step to step, with the same bodies and 8 and 3
// iterations. Both may sleep. The two take their steps in turns, and each counter is the mean.
//
//   box2d_us     b2World::Step alone: no contact listener, and nothing is read back
//   step_us      the physics system: it reads and writes the components, and queues the contacts
//   frame_us     the whole frame, with the delivery of contacts and all other standard plugins
//   ratio, frame_ratio    step_us and frame_us over box2d_us
#include "crowd.hpp"

#include <graft/host/profiler.hpp>
#include <graft/plugins/physics.hpp>

#include <box2d/box2d.h>

namespace {

/// Adds up the time of the physics plugin's callbacks.
class PhysicsTimer final : public graft::host::Profiler {
public:
    void begin(const graft::host::Zone& zone) override {
        if (depth_ > 0 || zone.plugin == "physics") {
            began_ = depth_++ == 0 ? std::chrono::steady_clock::now() : began_;
        }
    }

    void end() override {
        if (depth_ > 0 && --depth_ == 0) {
            total_ += std::chrono::steady_clock::now() - began_;
        }
    }

    double seconds() const { return total_.count(); }

private:
    int depth_ = 0;
    std::chrono::steady_clock::time_point began_;
    std::chrono::duration<double> total_{};
};

/// The same boxes on both sides.
class Race {
public:
    void addFixed(graft::Vec3 position, float width) {
        add(position, {.colliders = {{.width = width}}});
    }

    void addDynamic(graft::Vec3 position, float speed = 0, float spin = 0) {
        add(position, {.motion = graft::physics::Motion::dynamic,
                       .colliders = {{}},
                       .velocity = {speed, 0, 0},
                       .spin = spin});
    }

    /// Boxes that fall for up to a second, and then tumble and slide.
    void addLoose(int count, float height) {
        const auto width = static_cast<float>(2 * count + 20);
        addFixed({width / 2 - 10, height - 0.5F, 0}, width);
        for (int i = 0; i < count; ++i) {
            addDynamic({static_cast<float>(2 * i), height + static_cast<float>(2 + i % 7), 0}, 1,
                       static_cast<float>(i % 3 * 57));
        }
    }

    /// Two long steps are the quickest way to put bodies to sleep.
    void letSleep() {
        constexpr float longStep = 0.25F;
        crowd_.view().clock().setFixedStep(longStep);
        for (int step = 0; step < 2; ++step) {
            require(static_cast<bool>(crowd_.world().step(longStep)), "a frame failed");
            kept_.Step(longStep, 8, 3);
        }
        crowd_.view().clock().setFixedStep(1.0 / 60);
        require(!kept_.GetBodyList()->IsAwake() &&
                    !crowd_.world().getResource("physics.Physics", "awake[0]"),
                "a body does not sleep");
    }

    void measure(benchmark::State& state) {
        crowd_.run(1);
        stepBox2d();
        PhysicsTimer timer;
        crowd_.setProfiler(&timer);
        double frames = 0;
        double kept = 0;
        for ([[maybe_unused]] const auto turn : state) {
            frames += secondsOf([&] { crowd_.run(1); });
            kept += secondsOf([&] { stepBox2d(); });
        }
        crowd_.setProfiler(nullptr);
        const float height = last_.get<const graft::core::Transform>()->position.y;
        require(std::abs(height - kept_.GetBodyList()->GetPosition().y) < 0.3F,
                "the last body is not where Box2D has it");
        const double toMicroseconds = 1e6 / static_cast<double>(state.iterations());
        state.counters["box2d_us"] = kept * toMicroseconds;
        state.counters["step_us"] = timer.seconds() * toMicroseconds;
        state.counters["frame_us"] = frames * toMicroseconds;
        state.counters["ratio"] = timer.seconds() / kept;
        state.counters["frame_ratio"] = frames / kept;
    }

private:
    void add(graft::Vec3 position, const graft::physics::Body& body) {
        last_ = crowd_.view().spawn("twins.Solid", graft::core::Transform{position}, body);
        const graft::physics::Collider& collider = body.colliders[0];
        b2BodyDef definition;
        definition.type =
            body.motion == graft::physics::Motion::fixed ? b2_staticBody : b2_dynamicBody;
        definition.position.Set(position.x, position.y);
        definition.linearVelocity.Set(body.velocity.x, body.velocity.y);
        definition.angularVelocity = body.spin * graft::core::radiansPerDegree;
        b2PolygonShape box;
        box.SetAsBox(collider.width / 2, collider.height / 2);
        b2FixtureDef fixture;
        fixture.shape = &box;
        fixture.density = body.mass;
        fixture.friction = collider.friction;
        kept_.CreateBody(&definition)->CreateFixture(&fixture);
    }

    void stepBox2d() { kept_.Step(1.0F / 60, 8, 3); }

    Crowd crowd_;
    b2World kept_{{0, -9.81F}};
    graft::Actor last_;
};

void physicsPyramid(benchmark::State& state) {
    constexpr int rows = 20;
    Race race;
    race.addFixed({0, -0.5F, 0}, 100);
    for (int row = 0; row < rows; ++row) {
        const auto level = static_cast<float>(row);
        for (int column = 0; column < rows - row; ++column) {
            race.addDynamic(
                {1.05F * (static_cast<float>(column) + level / 2), 0.5F + 1.01F * level, 0});
        }
    }
    race.measure(state);
}

void physicsLooseBoxes(benchmark::State& state) {
    Race race;
    race.addLoose(static_cast<int>(state.range(0)), 0);
    race.measure(state);
}

/// Ten loose boxes above rows of bodies. A sleeper lies on a shelf, so each has a contact.
void measureAmongIdle(benchmark::State& state, bool sleepers) {
    constexpr std::int64_t columns = 100;
    Race race;
    for (std::int64_t i = 0; i < state.range(0); ++i) {
        const graft::Vec3 place = Crowd::placeOf(i) * 1.5F;
        if (sleepers && i % columns == 0) {
            race.addFixed({150, place.y - 1.015F, 0}, 310);
        }
        sleepers ? race.addDynamic(place) : race.addFixed(place, 1);
    }
    if (sleepers) {
        race.letSleep();
    }
    race.addLoose(10, 1.5F * Crowd::placeOf(state.range(0)).y + 5);
    race.measure(state);
}

void physicsAmongFixed(benchmark::State& state) {
    measureAmongIdle(state, false);
}

void physicsAmongSleepers(benchmark::State& state) {
    measureAmongIdle(state, true);
}

void idleBodies(Rows* rows) {
    rows->Arg(std::min<std::int64_t>(sizes().back(), 100'000))->ArgName("actors")->Iterations(20);
}

BENCHMARK(physicsPyramid)->Iterations(120);
BENCHMARK(physicsLooseBoxes)->Arg(5)->Arg(2000)->ArgName("boxes")->Iterations(180);
BENCHMARK(physicsAmongFixed)->Apply(idleBodies);
BENCHMARK(physicsAmongSleepers)->Apply(idleBodies);

}  // namespace
