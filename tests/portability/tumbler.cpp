// A turning drum full of bodies of every form, in which one wrong bit soon changes everything.
#include <graft/math.hpp>
#include <graft/plugins/animation.hpp>
#include <graft/plugins/core.hpp>
#include <graft/plugins/physics.hpp>
#include <graft/plugins/spatial.hpp>

namespace {

namespace math = graft::math;
namespace physics = graft::physics;
using graft::Actor;
using graft::Vec3;
using graft::core::Parent;
using graft::core::Transform;
using graft::spatial::SpatialIndexed;

template <class Real>
Real throughAllFunctions(Real x, Real y) {
    const Real angle = math::atan2(y, x);
    const Real size = 1 + math::hypot(x, y);
    return math::sin(x * 1e9F) + math::cos(y) + math::atan(math::tan(angle)) +
           math::asin(x / size) + math::acos(y / size) + math::exp(-size) + math::log(size) +
           math::log2(size) + math::log10(size) + math::pow(size, angle / 4);
}

struct Grain {
    double mood = 0;
    float headroom = 0;
    int knocks = 0;
    graft::ActorRef neighbour;
    /// Processors disagree on the bits of 0 / 0.
    float undefined = 0;

    void fixedUpdate(Actor self, const graft::Tick& tick, const Transform& at) {
        const graft::World world = self.world();
        const Vec3 place = at.position;
        mood =
            throughAllFunctions<double>(place.x, place.y) + throughAllFunctions(place.y, place.x);
        physics::applyTorque(self, math::sin(static_cast<float>(mood)), tick.dt);
        const Vec3 ahead = graft::core::fromSpace(at, {0, 20, 0});
        const auto probe = physics::Outline::capsule(0.2F, 0.5F, at.rotation.z);
        headroom = physics::castRay(world, place, ahead, {.except = self}).distance +
                   physics::castShape(world, probe, place, ahead, {.except = self}).distance;
        neighbour = graft::spatial::Index(world).nearest(place, {.except = self}).actor;
        const float nothing = 0 * headroom;
        undefined = nothing / (0 * place.x);
    }

    void onCollision(Actor /*self*/, const graft::Collision& collision) {
        knocks += collision.phase == graft::ContactPhase::enter ? 1 : 0;
    }
};
GRAFT_TYPE(Grain, "tumbler.Grain");

struct Drum {
    void start(Actor self) {
        graft::ActorRef last;
        for (int index = 0; index < 30; ++index) {
            const Actor grain = spawnGrain(self.world(), index);
            if (index % 5 == 1) {
                grain.add(physics::Joints{.hinges = {{.other = last,
                                                      .anchor = {-0.5F, 0, 0},
                                                      .minAngle = -70,
                                                      .maxAngle = 50,
                                                      .motorSpeed = 90,
                                                      .maxMotorTorque = 2}}});
            } else if (index % 5 == 3) {
                grain.add(physics::Joints{
                    .distances = {{.other = last, .rope = index > 15, .frequency = 2}}});
            }
            last = grain;
        }
        const Actor mast = self.world().spawn(
            {}, Transform{{1, 2, 3}, {20, 30, 40}}, Parent{last},
            graft::animation::Animator{.clip = "sway.json",
                                       .repeat = graft::animation::Repeat::backAndForth});
        self.world().spawn({.name = "flag"}, Transform{{0, 1, 0}, {50, 60, 70}}, Parent{mast});
    }

    static Actor spawnGrain(graft::World world, int index) {
        const graft::Random random = world.random();
        const int row = index / 6;
        const Transform at{
            {1.2F * static_cast<float>(index % 6) - 3, 1.2F * static_cast<float>(row) - 3, 0},
            {0, 0, random.between(-180, 180)}};
        physics::Body body{.motion = physics::Motion::dynamic,
                           .velocity = {random.between(-30, 30), random.between(-30, 30), 0},
                           .spin = random.between(-900, 900),
                           .fast = index % 7 == 0};
        physics::Shapes shapes;
        if (index % 4 == 0) {
            body.colliders = {{.width = 0.9F, .height = 0.5F, .offset = {0.1F, 0, 0}, .angle = 10}};
        } else if (index % 4 == 1) {
            body.colliders = {{.form = physics::Form::circle, .radius = 0.4F, .bounce = 0.7F}};
        } else if (index % 4 == 2) {
            shapes.capsules = {{.width = 0.4F, .height = 1}};
        } else {
            shapes.polygons.emplace_back();
        }
        return world.spawn({.name = index == 0 ? "grain" : ""}, at, body, shapes, SpatialIndexed{},
                           Grain{});
    }
};
GRAFT_TYPE(Drum, "tumbler.Drum");

}  // namespace

GRAFT_PLUGIN(plugin, "tumbler", "1.0") {
    for (const char* other : {"animation", "core", "physics", "spatial"}) {
        plugin.dependsOn(other, "1.0");
    }
    plugin.uses<Transform>();
    plugin.uses<Parent>();
    plugin.uses<SpatialIndexed>();
    plugin.uses<graft::animation::Animator>();
    plugin.uses<physics::Body>();
    plugin.uses<physics::Joints>();
    plugin.uses<physics::Shapes>();
    plugin.component<Grain>();
    plugin.component<Drum>();
}
