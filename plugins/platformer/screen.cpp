// What the player sees beside the level: the camera, a bar of health, and the inventory.
#include "hero_parts.hpp"

#include <algorithm>

namespace platformer {
namespace {

/// Moves a camera after the hero, and jumps if the hero has.
struct Follow {
    Vec3 lead{3, 1.5F, 0};
    float lowest = 3;

    void lateUpdate(Actor self, const Tick& tick, Transform& at) const {
        Vec3 goal = positionOf(heroOf(self.world())) + lead;
        goal.y = std::max(goal.y, lowest);
        const Vec3 way = goal - at.position;
        at.position += way * (graft::core::length(way) > 10 ? 1 : std::min(1.0F, 5 * tick.dt));
    }
};
GRAFT_TYPE(Follow, "hero.Follow");

/// Shows the health of its parent.
struct HealthBar {
    void update(Actor self, const Tick& /*tick*/, graft::core::ScreenBar& bar) const {
        if (const auto* health = self.parent().get<const Health>()) {
            bar.value = std::clamp(health->share(), 0.0F, 1.0F);
        }
    }
};
GRAFT_TYPE(HealthBar, "hero.HealthBar");

/// Lists the inventory of its parent.
struct InventoryList {
    void update(Actor self, const Tick& /*tick*/, graft::core::ScreenText& label) const {
        label.text.clear();
        if (const auto* inventory = self.parent().get<const Inventory>()) {
            for (const auto& [item, count] : inventory->items) {
                label.text += item + " × " + std::to_string(count) + "\n";
            }
            for (const std::unique_ptr<Ability>& ability : inventory->abilities) {
                label.text += ability->title() + "\n";
            }
        }
    }
};
GRAFT_TYPE(InventoryList, "hero.InventoryList");

}  // namespace

void describeScreen(graft::Plugin& plugin) {
    plugin.component<Follow>();
    plugin.component<HealthBar>();
    plugin.component<InventoryList>().every(6);
}

}  // namespace platformer
