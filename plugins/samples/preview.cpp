// An editor tries out the environment, and then has the authored look put back.
//
// With --frames 3 it logs:
//   lantern: lit for the preview
//   lantern: as authored
#include <graft/graft.hpp>

struct Sky {
    int hour = 12;
};
GRAFT_TYPE(Sky, "sample.Sky");

struct Lantern {
    bool authored = false;
    graft::Transient<bool> shown;

    void onEnvironmentPreview(graft::Actor self, const graft::Preview& preview) {
        if (!preview.on()) {
            *shown = authored;
            self.log("as authored");
        } else if (const auto* sky = preview.as<Sky>()) {
            *shown = sky->hour > 18;
            self.log(*shown ? "lit for the preview" : "dark for the preview");
        }
    }
};
GRAFT_TYPE(Lantern, "sample.Lantern");

GRAFT_PLUGIN(plugin, "preview", "1.0") {
    plugin.message<Sky>();
    plugin.component<Lantern>();
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({.name = "lantern"}, Lantern{});
        world.producers().preview(Sky{22});
        world.producers().endPreview();
    });
}
