// A producer reports that colliders touch and part. The host raises enter, stay and exit.
//
// With --frames 3 it logs:
//   ball: enter floor
//   ball: is pushed up
//   ball: passes goal
//   ball: stay floor
//   ball: exit floor
#include <graft/graft.hpp>

#include <string>

struct Ball {
    void onCollision(graft::Actor self, const graft::Collision& contact) {
        const char* const phases[] = {"enter ", "stay ", "exit "};
        self.log(phases[static_cast<int>(contact.phase)] + std::string(contact.other.name()));
    }

    void onCollisionCorrection(graft::Actor self, const graft::Vec3& displacement) {
        self.log(displacement.y > 0 ? "is pushed up" : "is pushed down");
    }

    void onTrigger(graft::Actor self, const graft::Trigger& contact) {
        if (contact.phase == graft::ContactPhase::enter) {
            self.log("passes " + std::string(contact.other.name()));
        }
    }
};
GRAFT_TYPE(Ball, "sample.Ball");

static void physics(graft::World world, const graft::Tick& tick) {
    const graft::Collider ball{world.find("ball")};
    const graft::Collider floor{world.find("floor"), 0, graft::ColliderKind::staticBody};
    if (tick.frame == 1) {
        world.producers().touch({.first = ball, .second = floor, .normal = {0, -1, 0}});
        world.producers().correct(ball.actor, {0, 0.5F, 0});
        world.producers().touch({ball, {world.find("goal"), 0, graft::ColliderKind::trigger}});
    } else if (tick.frame == 3) {
        world.producers().separate(ball, floor);
    }
}

GRAFT_PLUGIN(plugin, "contacts", "1.0") {
    plugin.component<Ball>();
    plugin.system("physics", {graft::Phase::physics}, physics);
    plugin.onFirstLoad([](graft::World world) {
        world.spawn({.name = "ball"}, Ball{});
        world.spawn({.name = "floor"});
        world.spawn({.name = "goal"});
    });
}
