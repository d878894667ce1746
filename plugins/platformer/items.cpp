// What the hero finds, and what it opens.
#include "quest_parts.hpp"

namespace platformer {
namespace {

/// Holds an item, or else an ability.
struct Pickup {
    std::string item;
    std::unique_ptr<Ability> ability;

    void onTrigger(Actor self, const graft::Trigger& trigger) {
        Inventory* inventory = visitorOf(trigger);
        if (inventory == nullptr) {
            return;
        }
        if (ability) {
            inventory->abilities.push_back(std::move(ability));
        } else {
            ++inventory->items[item];
        }
        playSound(self.world(), "pickup.wav");
        self.destroy();
    }
};
GRAFT_TYPE(Pickup, "quest.Pickup");

/// Takes a key, and starts the motor of a drawbridge.
struct Lock {
    graft::ActorRef bridge;

    void onTrigger(Actor self, const graft::Trigger& trigger) const {
        Inventory* inventory = visitorOf(trigger);
        auto* joints = bridge.in(self.world()).get<graft::physics::Joints>();
        if (inventory == nullptr || joints == nullptr || inventory->items.erase("key") == 0) {
            return;
        }
        for (graft::physics::Hinge& hinge : joints->hinges) {
            hinge.motorSpeed = -90;
        }
        playSound(self.world(), "fanfare.wav");
        self.destroy();
    }
};
GRAFT_TYPE(Lock, "quest.Lock");

}  // namespace

void describeItems(graft::Plugin& plugin) {
    plugin.uses<graft::physics::Joints>();
    plugin.component<Pickup>();
    plugin.component<Lock>();
}

}  // namespace platformer
