// Where ticks fall in a frame: three groups for `update`, fixed steps, and `lateUpdate`.
//
// With --frames 1 it logs:
//   steer
//   fixed step
//   fixed step
//   follow
//   draw the trail
//   late
#include <graft/graft.hpp>

struct Pilot {
    void update(graft::Actor self, const graft::Tick&) { self.world().log("steer"); }
    void fixedUpdate(graft::Actor self, const graft::Tick&) { self.world().log("fixed step"); }
    void lateUpdate(graft::Actor self, const graft::Tick&) { self.world().log("late"); }
};
GRAFT_TYPE(Pilot, "sample.Pilot");

struct Trail {
    void update(graft::Actor self, const graft::Tick&) { self.world().log("draw the trail"); }
};
GRAFT_TYPE(Trail, "sample.Trail");

struct Follow {
    void update(graft::Actor self, const graft::Tick&) { self.world().log("follow"); }
};
GRAFT_TYPE(Follow, "sample.Follow");

GRAFT_PLUGIN(plugin, "groups", "1.0") {
    plugin.component<Pilot>();
    plugin.component<Trail>().group(graft::Group::postUpdate);  // Whatever its archetype says.
    plugin.component<Follow>();
    plugin.actor<Trail, Pilot>("sample.Ship");
    plugin.actor<Follow>("sample.Camera").group(graft::Group::postPhysics);
    plugin.onFirstLoad([](graft::World world) {
        world.clock().setFixedStep(1.0 / 120);
        world.spawn("sample.Camera");
        world.spawn("sample.Ship");
    });
}
