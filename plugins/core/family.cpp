#include "family.hpp"

#include <algorithm>

namespace graft::core {
namespace {

/// The Transform that gives `world` to a child of `space`.
Transform relativeTo(const Transform& space, const Transform& world) {
    Vec3 rotation = combinedRotation({0, 0, -space.rotation.z}, world.rotation);
    rotation = combinedRotation({0, -space.rotation.y, 0}, rotation);
    rotation = combinedRotation({-space.rotation.x, 0, 0}, rotation);
    return {intoSpace(space, world.position), rotation,
            intoSpace({.scale = space.scale}, world.scale)};
}

GraftStatus reparentInPlace(World world, ActorRef childRef, ActorRef parentRef) {
    const Actor child = childRef.in(world);
    const Actor parent = parentRef.in(world);
    if (parentRef && !parent.alive()) {
        return parent.setActive(true).status();  // It fails, and leaves the message.
    }
    if (child.has<Parent>()) {
        const Transform place = worldTransform(child);
        const Result linked = child.set(Parent{parentRef});
        return (linked ? child.set(relativeTo(worldTransform(parent), place)) : linked).status();
    }
    if (!parentRef && child.alive()) {
        return GRAFT_OK;
    }
    std::vector<ActorRef>& waiting = world.resource<Relatives>()->stayInPlace;
    std::erase_if(waiting,
                  [&](ActorRef each) { return each == childRef || !each.in(world).alive(); });
    waiting.push_back(childRef);
    const Result added = child.set(Parent{parentRef});
    if (!added) {
        std::erase(waiting, childRef);
    }
    return added.status();
}

}  // namespace

void keepInPlaceIfAsked(Actor child, const Parent& parent) {
    if (std::erase(child.world().resource<Relatives>()->stayInPlace, ActorRef(child)) != 0) {
        Transform& local = *child.get<Transform>();
        local = relativeTo(worldTransform(parent.actor.in(child.world())), local);
    }
}

void SwitchFollower::listen(World world) {
    if (!std::exchange(isListening_, true)) {
        world.onSwitched([this](Actor actor) { passOn(actor); });
    }
}

void SwitchFollower::follow(Actor child) {
    if (const Actor parent = child.parent(); parent.alive() && child.enabled<ActiveWithParent>()) {
        child.setActive(parent.active());
    }
}

void SwitchFollower::passOn(Actor parent) {
    due_.push_back(parent);
    if (due_.size() > 1) {
        return;
    }
    // Hooks that flip each other's switches back must come to an end.
    constexpr std::size_t mostSwitches = std::size_t{1} << 20U;
    for (std::size_t next = 0; next < std::min(due_.size(), mostSwitches); ++next) {
        for (const Actor child : childrenOf(due_[next])) {
            follow(child);
        }
    }
    due_.clear();
}

void listenIfFollowed(World world) {
    if (const Roster<ActiveWithParent>::Changes all = Roster<ActiveWithParent>().update(world);
        all.added.size() != 0) {
        world.resource<Relatives>()->follower->listen(world);
    }
}

void observeFollowers(World world) {
    SwitchFollower& follower = *world.resource<Relatives>()->follower;
    world.onAdded<ActiveWithParent>([&](Actor child, const ActiveWithParent&) {
        follower.listen(child.world());
        SwitchFollower::follow(child);
    });
    world.onAdded<Parent>([](Actor child, const Parent&) { SwitchFollower::follow(child); });
    world.onChanged<Parent>([](Actor child, const Parent& before, const Parent& after) {
        if (before.actor != after.actor) {
            SwitchFollower::follow(child);
        }
    });
    world.onRefused([](Actor actor, const Refusal& refusal) {
        if (refusal.type == typeId<Parent>()) {
            std::erase(actor.world().resource<Relatives>()->stayInPlace, ActorRef(actor));
        }
    });
    listenIfFollowed(world);
}

void describeFamily(Plugin& plugin) {
    plugin.component<ActiveWithParent>();
    plugin.resource<Relatives>();
    plugin.service(Parenting{exported<reparentInPlace>});
}

}  // namespace graft::core
