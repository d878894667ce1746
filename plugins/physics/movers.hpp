#pragma once

#include "mirror.hpp"
#include "records.hpp"

#include <vector>

namespace graft::physics {

/// A speed and a spin, or a shift and a turn, in radians.
struct Twist {
    Vec2 linear;
    float angular = 0;
};

inline Twist speedOf(const Body& body) {
    return {toVec2(body.velocity), body.keepsAngle ? 0 : body.spin * core::radiansPerDegree};
}

/// A body while one step moves it.
struct Mover {
    Twist speed;
    float inverseMass = 0;
    float inverseInertia = 0;
    /// How far the solver has moved it beyond its speed, and the part of that which joints did.
    Twist correction;
    Vec2 jointShift;
    /// As the step began.
    Twist formerSpeed;
    /// The speed that gravity and forces add in this step.
    Vec2 fall;
    /// Whether a contact has pushed it in the last step, and a contact or a joint in this one.
    bool wasSupported = false;
    bool isSupported = false;
    bool fallsAsleep = false;
    Proxy* proxy = nullptr;
    Awake record;

    /// A dynamic body that is left out of a pile waits there, or it would fall through the floor.
    bool isHeld() const { return proxy->isDynamic() && proxy->admission == Admission::leftOut; }

    /// Ends its track with the way that its speed takes it from `from` in the rest of the step.
    void headOn(const Waypoint& from, float dt);
};

/// The bodies that a step moves. Their order depends on what the plugin has cached, so nothing may
/// depend on it.
class Movers {
public:
    std::vector<Mover>& all() { return movers_; }

    /// Makes it a mover unless it is one. That voids the references to others.
    Mover& add(Proxy& proxy);
    /// For a body that is no mover, it gives one that stands still and cannot be pushed.
    Mover& of(const Proxy& proxy) {
        return proxy.mover != Proxy::noMover ? movers_[proxy.mover] : still_;
    }

    /// Writes the speeds and the ends of the tracks to the components. It reaches a component for
    /// writing only if that changes, so a body at rest is no change for `changedSince`.
    void write(World world, Mirror& mirror);

    /// By handle.
    const std::vector<Mover*>& sorted();

    /// Ends the step for each Proxy.
    void clear();

private:
    std::vector<Mover> movers_;
    std::vector<Mover*> order_;
    Mover still_;
};

}  // namespace graft::physics
