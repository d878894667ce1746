// Script slots: many values of one type on an actor, each with its own data and hooks.
//
// With --frames 3 it logs:
//   door: creak
//   door: slam
//   door: slam
//   door: creak has ended
//   door: slam has ended
#include <graft/graft.hpp>

#include <string>

struct Hinge {};
GRAFT_TYPE(Hinge, "sample.Hinge");

// A language would keep a program here, and run it from these hooks.
struct Line {
    std::string text;
    int repeats = 0;

    void update(graft::Actor self, const graft::Tick&) {
        if (repeats-- > 0) {
            self.log(text);
        } else if (text == "slam") {
            self.remove<Hinge>();  // The script that belongs to the hinge goes with it.
            self.slots().remove(self.slots().of(*this));
        }
    }

    void onDestroy(graft::Actor self) { self.log(text + " has ended"); }
};
GRAFT_TYPE(Line, "sample.Line");

GRAFT_PLUGIN(plugin, "scripts", "1.0") {
    plugin.component<Hinge>();
    plugin.script<Line>();
    plugin.onFirstLoad([](graft::World world) {
        const graft::Actor door = world.spawn({.name = "door"}, Hinge{});
        door.slots().addTo<Hinge>(Line{"creak", 1});
        door.slots().add(Line{"slam", 2});
    });
}
