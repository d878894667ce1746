// Actors that hold strings, and that all count as written in each frame.
#include <graft/graft.hpp>

#include <string>
#include <vector>

namespace {

struct Folk {
    std::string title = "a title that is longer than the small buffer";
    std::vector<int> bag{1, 2, 3, 4};
    std::vector<std::string> tags{"alpha", "beta"};
    int age = 0;

    void update(graft::Actor, const graft::Tick&) { ++age; }
};
GRAFT_TYPE(Folk, "bench.Folk");

}  // namespace

GRAFT_PLUGIN(plugin, "folk", "1.0.0") {
    plugin.component<Folk>();
    plugin.actor<Folk>("bench.Villager");
}
