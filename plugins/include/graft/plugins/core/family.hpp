// What gameplay does with parents and children.
#pragma once

#include <graft/plugins/core/transform.hpp>

#include <vector>

namespace graft::core {

/// The living actors whose Parent names this one, in no promised order.
inline std::vector<Actor> childrenOf(Actor parent) {
    std::vector<ActorRef> found(parent.children());
    parent.children(found.data(), found.size());
    std::vector<Actor> children;
    children.reserve(found.size());
    for (const ActorRef child : found) {
        children.push_back(child.in(parent.world()));
    }
    return children;
}

/// The Transform that gives `world` to a child of `space`.
inline Transform relativeTo(const Transform& space, const Transform& world) {
    Vec3 rotation = world.rotation;
    rotation = combinedRotation({0, 0, -space.rotation.z}, rotation);
    rotation = combinedRotation({0, -space.rotation.y, 0}, rotation);
    rotation = combinedRotation({-space.rotation.x, 0, 0}, rotation);
    return {intoSpace(space, world.position), rotation,
            intoSpace({.scale = space.scale}, world.scale)};
}

/// Gives the actor another parent, or none, and leaves it where it is in the World. It needs
/// `plugin.uses` of Parent. In a callback, an actor that has no Parent yet gets it at the flush.
inline Result reparent(Actor child, Actor parent) {
    return child.set(Reparent{parent});
}

}  // namespace graft::core
