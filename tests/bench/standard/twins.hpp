// Plain C++ components that do the work of the standard plugins, to measure those against.
#pragma once

#include <graft/graft.hpp>
#include <graft/plugins/core/transform.hpp>

#include <cmath>

namespace twins {

using graft::core::Transform;

/// Moves its actor by plain writes.
struct Drifter {
    float speed = 1;

    void update(graft::Actor, const graft::Tick& tick, Transform& transform) const {
        transform.position.x += speed * tick.dt;
    }
};
GRAFT_TYPE(Drifter, "twins.Drifter", speed);

/// As a looping clip with one track, which goes from 0 to 4 in 2 seconds.
struct Slider {
    double time = 0;

    void update(graft::Actor self, const graft::Tick& tick, const Transform& transform) {
        time = std::fmod(time + tick.dt, 2.0);
        Transform next = transform;
        next.position.x = static_cast<float>(2 * time);
        self.set(next);
    }
};
GRAFT_TYPE(Slider, "twins.Slider", time);

/// As the typical script.
struct Walker {
    double speed = 2;
    double walked = 0;
    std::int64_t steps = 0;

    void update(graft::Actor self, const graft::Tick& tick, const Transform& transform) {
        walked += speed * tick.dt;
        ++steps;
        Transform next = transform;
        next.position.x += static_cast<float>(speed * tick.dt);
        self.set(next);
    }
};
GRAFT_TYPE(Walker, "twins.Walker", speed, walked, steps);

/// A script slot that costs only the host's call.
struct Idler {
    int updates = 0;

    void update(graft::Actor, const graft::Tick&) { ++updates; }
};
GRAFT_TYPE(Idler, "twins.Idler", updates);

}  // namespace twins
