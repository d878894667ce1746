// Work that needs no memory to speak of: each step waits for the one before.
#pragma once

#include <graft/graft.hpp>

struct Orbit {
    float phase = 0.3F;

    void advance() {
        for (int step = 0; step < 100; ++step) {
            phase = 3.9F * phase * (1 - phase);
        }
    }

    void update(graft::Actor, const graft::Tick&) { advance(); }
};
GRAFT_TYPE(Orbit, "bench.Orbit", phase);
