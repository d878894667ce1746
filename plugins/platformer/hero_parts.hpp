// What the sources of the hero plugin share with each other.
#pragma once

#include "hero.hpp"

namespace platformer {

void describeAbilities(graft::Plugin& plugin);
void describeAutopilot(graft::Plugin& plugin);
void describeCombat(graft::Plugin& plugin);
void describeScreen(graft::Plugin& plugin);

struct Legs {
    float speed = 7;
    float jumpSpeed = 13;
    bool isOnGround = false;

    void jump(Actor self) const;
    void update(Actor self, const Tick& tick, const Controls& controls, const Transform& at,
                Body& body);
};
GRAFT_TYPE(Legs, "hero.Legs");

}  // namespace platformer
