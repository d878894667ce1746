// What the engine offers to gameplay: a component that it draws, and a service.
#pragma once

#include <graft/graft.hpp>

/// From the middle of the floor, in pixels.
struct Block {
    float x = 0;
    float y = 0;
    float size = 24;
};
GRAFT_TYPE(Block, "engine.Block");

struct Effects {
    void (*flash)(GraftWorld*, float x);
};
GRAFT_SERVICE(Effects, "engine.Effects", 1);
