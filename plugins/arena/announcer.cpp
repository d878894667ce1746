// Comments on the match. It has no state and no components: it only observes another plugin's.
#include "arena.hpp"

#include <string>

GRAFT_PLUGIN(plugin, "announcer", "1.0.0") {
    plugin.dependsOn("arena", "1.0");
    plugin.uses<arena::Score>();
    plugin.onLoad([](graft::World world) {
        world.onAdded<arena::Score>(
            [](graft::Actor fighter, const arena::Score&) { fighter.log("enters the arena"); });
        world.onChanged<arena::Score>(
            [](graft::Actor fighter, const arena::Score& before, const arena::Score& now) {
                if (now.wins > before.wins) {
                    fighter.log("won " + std::to_string(now.wins) + ", lost " +
                                std::to_string(now.losses));
                }
            });
    });
}
