// Actors that only fill layers, and one that hears when a layer is ready.
#include <graft/graft.hpp>

struct Prop {
    float x = 0;
};
GRAFT_TYPE(Prop, "bench.Prop", x);

struct Usher {
    int heard = 0;

    void onReady(graft::Actor, const graft::Ready&) { ++heard; }
};
GRAFT_TYPE(Usher, "bench.Usher", heard);

GRAFT_PLUGIN(plugin, "streaming", "1.0.0") {
    plugin.component<Prop>();
    plugin.component<Usher>();
    plugin.actor<Prop>("bench.Scenery");
    plugin.actor<Usher>("bench.Listener");
}
