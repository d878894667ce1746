#pragma once

#include "common/checks.hpp"
#include "touches.hpp"

#include <memory>

namespace graft::physics {

/// A Box2D world that mirrors the running bodies. The components are authoritative, so it can be
/// thrown away and made again at any time.
class Simulation {
public:
    Simulation();

    void step(World world, float dt, std::vector<Touch>& touches);
    RayHit castRay(World world, Vec3 from, Vec3 to, const RayFilter& filter);

    /// Makes the next ray read the actor again.
    void noteChange(Actor actor);

private:
    void mirrorAll(World world);
    void mirror(Actor actor, const Body& body, const core::Transform& pose, GraftActor carrier);
    void applySettings(World world);
    void writeBack(World world);

    TouchFinder finder_;
    b2World world_{{0, 0}};
    Proxies proxies_;
    std::uint64_t passes_ = 0;
    /// The actors that the next ray must read again, unless `allChanged_` is set.
    std::vector<GraftActor> changed_;
    bool allChanged_ = true;
    common::ErrorLog errors_;
};

/// The system, and the resource in which it keeps what must outlast a reload.
struct Physics {
    std::vector<Touch> touches;
    Transient<std::unique_ptr<Simulation>> cache;

    Simulation& simulation() {
        if (!*cache) {
            *cache = std::make_unique<Simulation>();
        }
        return **cache;
    }

    void update(World world, const Tick& tick) { simulation().step(world, tick.dt, touches); }
};
GRAFT_TYPE(Physics, "physics.Physics");

}  // namespace graft::physics
