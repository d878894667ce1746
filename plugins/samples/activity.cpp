// A component runs while three switches are on: its layer's, its actor's and its own.
//
// With --frames 5 it logs:
//   the cellar is presented
//   lamp: on
//   the lamp is deactivated
//   lamp: off
//   the lamp is activated
//   lamp: on
//   its bulb is switched off
//   lamp: off
#include <graft/graft.hpp>

struct Bulb {
    void onEnable(graft::Actor self) { self.log("on"); }
    void onDisable(graft::Actor self) { self.log("off"); }
};
GRAFT_TYPE(Bulb, "sample.Bulb");

static void flipSwitches(graft::World world, const graft::Tick& tick) {
    const graft::Actor lamp = world.find("lamp");
    if (tick.frame == 1) {
        world.log("the cellar is presented");
        world.setPresented("cellar", true);
    } else if (tick.frame <= 3) {
        world.log(lamp.active() ? "the lamp is deactivated" : "the lamp is activated");
        lamp.setActive(!lamp.active());
    } else if (tick.frame == 4) {
        world.log("its bulb is switched off");
        lamp.setEnabled<Bulb>(false);
    }
}

GRAFT_PLUGIN(plugin, "activity", "1.0") {
    plugin.component<Bulb>();
    plugin.system("flipSwitches", {}, flipSwitches);
    plugin.onFirstLoad([](graft::World world) {
        world.setPresented("cellar", false);
        world.spawn({.name = "lamp", .layer = "cellar"}, Bulb{});
    });
}
