// The hooks of one life, from creation to teardown.
//
// With --frames 2 it logs:
//   moth: awake
//   moth: start
//   moth: onActivate
//   moth: onEnable
//   moth: update
//   moth: onDisable
//   moth: onDeactivate
//   moth: onDestroy
#include <graft/graft.hpp>

struct Mayfly {
    void awake(graft::Actor self) { self.log("awake"); }
    void start(graft::Actor self) { self.log("start"); }
    void onActivate(graft::Actor self) { self.log("onActivate"); }
    void onEnable(graft::Actor self) { self.log("onEnable"); }

    void update(graft::Actor self, const graft::Tick&) {
        self.log("update");
        self.destroy();  // It is dead now, and is torn down at the end of the frame.
    }

    void onDisable(graft::Actor self) { self.log("onDisable"); }
    void onDeactivate(graft::Actor self) { self.log("onDeactivate"); }
    void onDestroy(graft::Actor self) { self.log("onDestroy"); }
};
GRAFT_TYPE(Mayfly, "sample.Mayfly");

GRAFT_PLUGIN(plugin, "lifetime", "1.0") {
    plugin.component<Mayfly>();
    plugin.actor<Mayfly>("sample.Moth");
    plugin.onFirstLoad([](graft::World world) { world.spawn({"sample.Moth", "moth"}); });
}
