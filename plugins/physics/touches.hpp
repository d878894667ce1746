// Which colliders touch. Box2D's contacts cannot say: it forgets them when it is rebuilt, and has
// none where neither body is dynamic. So this goes by the shapes, and by what touched before.
#pragma once

#include "proxy.hpp"

#include <map>
#include <tuple>
#include <vector>

namespace graft::physics {

using Proxies = std::map<GraftActor, Proxy>;

/// A pair that has been reported. The first has the lower handle.
struct Touch {
    ActorRef first{};
    ActorRef second{};
    std::uint32_t firstCollider = 0;
    std::uint32_t secondCollider = 0;
    bool trigger = false;
    Vec3 point{};
    Vec3 normal{};
    float depth = 0;

    auto key() const {
        return std::tuple(first.handle(), second.handle(), firstCollider, secondCollider, trigger);
    }
};
GRAFT_TYPE(Touch, "physics.Touch");

class TouchFinder final : public b2ContactListener, public b2ContactFilter {
public:
    void beginStep(float dt);

    /// After the step: reports what has begun, goes on and has ended. `touches` is kept sorted.
    void report(World world, Proxies& proxies, std::vector<Touch>& touches);

private:
    bool ShouldCollide(b2Fixture* one, b2Fixture* other) override;
    void PreSolve(b2Contact* contact, const b2Manifold* before) override;
    void PostSolve(b2Contact* contact, const b2ContactImpulse* impulse) override;

    void keepIfTouching(Proxies& proxies, const Touch& known);
    void findTouches(Proxy& proxy);

    float dt_ = 0;
    /// Later entries of a pair are newer.
    std::vector<Touch> found_;
    std::vector<std::uint32_t> order_;
    std::vector<Touch> next_;
};

}  // namespace graft::physics
