// Listing and reaching an actor's components by name, as a tool or a script does.
//
// With --frames 1 it logs:
//   crate: sample.Place is {"at":{"x":0.0,"y":0.0,"z":0.0}}
//   crate: sample.Label is {"text":"apples"}
//   crate: at.y was written
#include <graft/graft.hpp>

#include <cstdint>
#include <string>

struct Place {
    graft::Vec3 at;

    void onChanged(graft::Actor self, const graft::Change& change) {
        self.log(std::string(change.field()) + " was written");
    }
};
GRAFT_TYPE(Place, "sample.Place");

struct Label {
    std::string text = "apples";
};
GRAFT_TYPE(Label, "sample.Label");

// This knows neither type.
static void examine(graft::Actor actor) {
    const graft::Fields fields = actor.fields();
    for (std::uint32_t i = 0; !fields.component(i).empty(); ++i) {
        const std::string component(fields.component(i));
        actor.log(component + " is " + std::string(fields.json(component)));
    }
    fields.write("sample.Place", "at.y", 2.5);
}

GRAFT_PLUGIN(plugin, "fields", "1.0") {
    plugin.component<Place>();
    plugin.component<Label>();
    plugin.onFirstLoad(
        [](graft::World world) { examine(world.spawn({.name = "crate"}, Place{}, Label{})); });
}
