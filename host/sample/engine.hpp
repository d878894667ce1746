// What the engine offers to gameplay: a component and a service.
#pragma once

#include <graft/graft.hpp>

struct Body {
    float x = 0;
    float speed = 0;
    void update(graft::Actor, const graft::Tick& tick) { x += speed * tick.dt; }
};
GRAFT_TYPE(Body, "engine.Body");

struct Speaker {
    void (*beep)(GraftWorld*, int hertz);
};
GRAFT_SERVICE(Speaker, "engine.Speaker", 1);
