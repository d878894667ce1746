// Steps that read top to bottom. Their state is a field, so it survives reloads, saves and rewinds.
//
// With --frames 330 it logs:
//   door: shakes in frame 1
//   door: opens in frame 121
//   door: is hit in frame 181
//   door: shakes in frame 182
//   door: opens in frame 301
#include <graft/graft.hpp>

#include <string>

struct Hit {};
GRAFT_TYPE(Hit, "sample.Hit");

struct Door {
    graft::Sequence sequence;

    void start(graft::Actor self) const { self.sendAfter(3, Hit{}); }

    void update(graft::Actor self, const graft::Tick& tick) {
        const std::string when = " in frame " + std::to_string(tick.frame);
        sequence.run(self, tick, [&](graft::Steps& steps) {
            if (steps.once("shake")) {
                self.log("shakes" + when);
            }
            steps.wait("pause", 2);
            if (steps.once("open")) {
                self.log("opens" + when);
            }
            if (steps.waitFor<Hit>("linger", 5)) {
                self.log("is hit" + when);
            }
            steps.loop();
        });
    }
};
GRAFT_TYPE(Door, "sample.Door");

GRAFT_PLUGIN(plugin, "sequences", "1.0") {
    plugin.message<Hit>();
    plugin.archetype<Door>("sample.Gate");
    plugin.onFirstLoad([](graft::World world) { world.spawn({"sample.Gate", "door"}); });
}
