// Building actors step by step, and as one batch in which they refer to each other.
//
// With --frames 1 it logs:
//   link0: awake
//   link1: awake
//   link2: awake
//   link1: hangs on link0
//   link2: hangs on link1
#include <graft/graft.hpp>

#include <string>

struct Link {
    graft::ActorRef previous;

    void awake(graft::Actor self) { self.log("awake"); }

    // Every actor of the batch is awake by now.
    void start(graft::Actor self) {
        if (const graft::Actor other = previous.in(self.world())) {
            self.log("hangs on " + std::string(other.name()));
        }
    }
};
GRAFT_TYPE(Link, "sample.Link");

struct Anchor {};
GRAFT_TYPE(Anchor, "sample.Anchor");

GRAFT_PLUGIN(plugin, "builder", "1.0") {
    plugin.component<Link>();
    plugin.component<Anchor>();
    plugin.onFirstLoad([](graft::World world) {
        graft::ActorRef previous;
        world.spawnBatch(3, [&](std::size_t index) {
            graft::Builder link = world.build({.name = "link" + std::to_string(index)});
            link.with(Link{previous});
            if (index == 0) {
                link.with<Anchor>();
            }
            previous = link.draft();
            return link;
        });
    });
}
