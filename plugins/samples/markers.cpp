// An animation system reports the markers that clips pass.
//
// With --frames 4 it logs:
//   walker: walk passed left
//   walker: walk passed right
#include <graft/graft.hpp>

#include <string>

struct Clip {
    int frame = 0;
};
GRAFT_TYPE(Clip, "sample.Clip");

struct Footsteps {
    void onAnimationEvent(graft::Actor self, const graft::AnimationEvent& event) {
        self.log(std::string(event.clip) + " passed " + std::string(event.marker));
    }
};
GRAFT_TYPE(Footsteps, "sample.Footsteps");

static void animate(graft::World world, const graft::Tick& /*tick*/) {
    world.each([&](graft::Actor actor, Clip& clip) {
        if (++clip.frame % 2 == 0) {
            world.producers().passMarker(actor, "walk", clip.frame % 4 == 0 ? "right" : "left");
        }
    });
}

GRAFT_PLUGIN(plugin, "markers", "1.0") {
    plugin.component<Clip>();
    plugin.component<Footsteps>();
    plugin.system("animate", {graft::Phase::animation}, animate);
    plugin.onFirstLoad(
        [](graft::World world) { world.spawn({.name = "walker"}, Clip{}, Footsteps{}); });
}
