// A timer is a delayed message. It is data of its actor, so it survives a reload.
//
// With --frames 120 it logs:
//   bomb: beep in frame 31
//   bomb: beep in frame 61
//   bomb: defused
#include <graft/graft.hpp>

#include <string>

struct Beep {};
GRAFT_TYPE(Beep, "sample.Beep");

struct Defuse {};
GRAFT_TYPE(Defuse, "sample.Defuse");

struct Fuse {
    graft::Timer beeping;

    // It starts in frame 1.
    void start(graft::Actor self) {
        beeping = self.sendAfter(0.5, Beep{}, 0.5);
        self.sendAfter(1.25, Defuse{});
    }

    void onMessage(graft::Actor self, const graft::Message& message) {
        if (message.as<Beep>() != nullptr) {
            self.log("beep in frame " + std::to_string(self.world().clock().frame()));
        } else if (message.as<Defuse>() != nullptr) {
            self.cancel(beeping);
            self.log("defused");
        }
    }
};
GRAFT_TYPE(Fuse, "sample.Fuse");

GRAFT_PLUGIN(plugin, "timers", "1.0") {
    plugin.message<Beep>();
    plugin.message<Defuse>();
    plugin.component<Fuse>();
    plugin.onFirstLoad([](graft::World world) { world.spawn({.name = "bomb"}, Fuse{}); });
}
