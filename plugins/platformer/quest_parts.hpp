// What the sources of the quest plugin share with each other.
#pragma once

#include "hero.hpp"

namespace platformer {

void describeItems(graft::Plugin& plugin);

/// The hero's inventory, if this is the hero entering a trigger. Otherwise null.
inline Inventory* visitorOf(const graft::Trigger& trigger) {
    return trigger.phase == graft::ContactPhase::enter ? trigger.other.get<Inventory>() : nullptr;
}

}  // namespace platformer
