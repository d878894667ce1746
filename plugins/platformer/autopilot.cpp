// Plays the demo, by the same Controls as a person.
#include "hero_parts.hpp"

#include <algorithm>

namespace platformer {
namespace {

struct Stop {
    float x = 0;
    /// How often to jump on the way there.
    int jumps = 0;
    /// How long to stay.
    float seconds = 0;
};
GRAFT_TYPE(Stop, "hero.Stop");

/// The way through a level, on its actor "route". The autopilot uses it up.
struct Route {
    std::vector<Stop> stops;
};
GRAFT_TYPE(Route, "hero.Route");

struct Autopilot {
    float sight = 8;
    bool hasJumped = false;

    void update(Actor self, const Tick& tick, const Transform& at, const Legs& legs,
                const Body& body, Controls& controls, graft::Resource<Session> session) {
        if (!session->isDemo) {
            return;
        }
        controls = {};
        const graft::physics::RayHit foe =
            graft::physics::castRay(self.world(), at.position, at.position + Vec3{sight, 0, 0},
                                    {.mask = Groups::foe, .hitsTriggers = true});
        auto* route = self.world().find("route").get<Route>();
        if (foe.actor.in(self.world()).has<Health>() && legs.isOnGround && isArmed(self)) {
            controls.fire = true;
            controls.move = self.get<const Sprite>()->flipX ? 0.1F : 0.0F;
        } else if (route != nullptr && !route->stops.empty() &&
                   hasDone(route->stops.front(), tick, at, legs, body, controls)) {
            route->stops.erase(route->stops.begin());
        }
    }

private:
    static bool isArmed(Actor self) { return self.get<const Inventory>()->abilities.size() > 1; }

    bool hasDone(Stop& stop, const Tick& tick, const Transform& at, const Legs& legs,
                 const Body& body, Controls& controls) {
        // The first jump is from the ground, and the second from the top of the first.
        if (stop.jumps > 0 && (hasJumped ? body.velocity.y < 1 : legs.isOnGround)) {
            controls.jump = hasJumped = true;
            --stop.jumps;
        }
        const float way = stop.x - at.position.x;
        const bool isThere = std::abs(way) < 0.2F;
        controls.move = isThere ? 0 : std::copysign(1.0F, way);
        if (!isThere || !legs.isOnGround || controls.jump) {
            return false;
        }
        hasJumped = false;
        stop.seconds -= tick.dt;
        return stop.seconds <= 0;
    }
};
GRAFT_TYPE(Autopilot, "hero.Autopilot");

}  // namespace

void describeAutopilot(graft::Plugin& plugin) {
    plugin.component<Route>();
    plugin.component<Autopilot>().needs<Inventory>().needs<Sprite>();
}

}  // namespace platformer
