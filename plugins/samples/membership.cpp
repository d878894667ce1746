// Adding and removing components at run time, and the ways in which that is refused.
//
// With --frames 3 it logs:
//   hero: sample.Body is embedded: it comes with an archetype, and is never added or removed
//   hero: cursed
//   hero: sample.Curse refused to be removed
//   hero: cured
#include <graft/graft.hpp>

struct Body {
    void update(graft::Actor self, const graft::Tick& tick);
};
GRAFT_TYPE(Body, "sample.Body");

struct Curse {
    int strength = 1;

    void start(graft::Actor self) { self.log("cursed"); }
    bool onRemove(graft::Actor) { return strength-- == 0; }
    void onDestroy(graft::Actor self) { self.log("cured"); }
};
GRAFT_TYPE(Curse, "sample.Curse");

void Body::update(graft::Actor self, const graft::Tick& tick) {
    if (tick.frame == 1) {
        self.log(self.remove<Body>().message());
        self.add(Curse{});  // In a callback this is queued for the next flush.
    } else {
        self.remove<Curse>();
    }
}

GRAFT_PLUGIN(plugin, "membership", "1.0") {
    plugin.component<Body>().embedded();
    plugin.component<Curse>().needs<Body>();
    plugin.actor<Body>("sample.Hero");
    plugin.onFirstLoad([](graft::World world) { world.spawn({"sample.Hero", "hero"}); });
    plugin.onLoad([](graft::World world) {
        world.onRefused(
            [](graft::Actor actor, const graft::Refusal& why) { actor.log(why.message); });
    });
}
