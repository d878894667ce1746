// The component of layout_plugin.cpp after two edits: it has lost `mass`, and then gained `drag`.
#include <graft/graft.hpp>

struct Body {
    float x = 0;
    float y = 0;
    float z = 0;
    float drag = 1;
    int id = 0;
};
GRAFT_TYPE(Body, "bench.Body", x, y, z, drag, id);

GRAFT_PLUGIN(plugin, "layout", "1.0.0") {
    plugin.component<Body>();
    plugin.actor<Body>("bench.Thing");
}
