// One component, as it is first and after each kind of edit.
#include <graft/graft.hpp>

struct Body {
#if defined(EDIT_added)
    float x = 0;
    float y = 0;
    float z = 0;
    float drag = 1;
    float mass = 1;
    int id = 0;
#elif defined(EDIT_reordered)
    int id = 0;
    float mass = 1;
    float x = 0;
    float y = 0;
    float z = 0;
#elif defined(EDIT_widened)
    float x = 0;
    float y = 0;
    float z = 0;
    double mass = 1;
    int id = 0;
#elif defined(EDIT_removed)
    float x = 0;
    float y = 0;
    float z = 0;
    int id = 0;
#else
    float x = 0;
    float y = 0;
    float z = 0;
    float mass = 1;
    int id = 0;
#endif
};
#if defined(EDIT_added)
GRAFT_TYPE(Body, "bench.Body", x, y, z, drag, mass, id);
#elif defined(EDIT_reordered)
GRAFT_TYPE(Body, "bench.Body", id, mass, x, y, z);
#elif defined(EDIT_removed)
GRAFT_TYPE(Body, "bench.Body", x, y, z, id);
#else
GRAFT_TYPE(Body, "bench.Body", x, y, z, mass, id);
#endif

GRAFT_PLUGIN(plugin, "layout", "1.0.0") {
    plugin.component<Body>();
    plugin.actor<Body>("bench.Thing");
}
