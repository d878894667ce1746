#include "tracker.hpp"

#include "common/same_bits.hpp"

#include <graft/plugins/core.hpp>

namespace graft::spatial {

using core::Parent;
using core::Transform;

void Tracker::observe(World world) {
    applySettings(world);
    const auto addActor = [this](Actor actor, const auto&...) { add(actor); };
    const auto removeActor = [this](Actor actor, const auto&) { remove(actor); };
    world.onAdded<SpatialIndexed>(addActor, Existing::include);
    world.onAdded<Transform>(addActor);
    world.onAdded<Parent>(addActor);
    world.onChanged<Transform>(addActor);
    world.onChanged<Parent>(addActor);
    world.onRemoved<SpatialIndexed>(removeActor);
    world.onRemoved<Transform>(removeActor);
    world.onRemoved<Parent>([this](Actor actor, const Parent&) {
        const auto* local = actor.get<const Transform>();
        if (const std::uint32_t index = grid_.find(actor.handle());
            index != Grid::none && local != nullptr) {
            place(actor, local->position, index);
        }
    });
}

void Tracker::add(Actor actor) {
    if (actor.has<SpatialIndexed>() && actor.has<Transform>() && actor.alive()) {
        const std::uint32_t index = grid_.find(actor.handle());
        if (index == Grid::none) {
            newcomers_.emplace_back(actor);
        }
        place(actor, core::worldTransform(actor).position, index);
    }
}

void Tracker::remove(Actor actor) {
    if (const std::uint32_t index = grid_.find(actor.handle()); index != Grid::none) {
        grid_.erase(index);
    }
}

std::uint32_t Tracker::place(Actor actor, Vec3 position, std::uint32_t index) {
    if (!core::isFinite(position)) {
        errors_.logOnce(
            actor, "core.Transform: " + common::Check().finite("position", position).problem() +
                       "; the actor is not in the index meanwhile");
        remove(actor);
        return Grid::none;
    }
    if (index == Grid::none) {
        return grid_.insert(actor.handle(), position);
    }
    if (!common::haveSameBits(grid_.entries()[index].position, position)) {
        grid_.move(index, position);
    }
    return index;
}

void Tracker::sweep(World world) {
    applySettings(world);
    dropUntagged(world);
    // Neighbours were mostly indexed one after the other.
    std::uint32_t last = Grid::none;
    if (world.query().with<SpatialIndexed>().includeInactive().changedSince(swept_).each(
            [&](Actor actor, const Transform* local, const Parent* parent) {
                if (local == nullptr) {
                    remove(actor);
                } else {
                    last = place(actor, core::worldTransform(*local, parent).position,
                                 grid_.find(actor.handle(), last + 1));
                }
            })) {
        swept_ = world.now();
    }
}

void Tracker::dropUntagged(World world) {
    for (const ActorRef gone : tagged_.update(world).removed) {
        remove(gone.in(world));
    }
    for (const ActorRef newcomer : newcomers_) {
        if (const Actor actor = newcomer.in(world); !actor.has<SpatialIndexed>()) {
            remove(actor);
        }
    }
    newcomers_.clear();
}

void Tracker::applySettings(World world) {
    const float size = world.resource<Settings>()->cellSize;
    if (const std::string problem = common::Check().positive("cellSize", size).problem();
        !problem.empty()) {
        errors_.logOnce(Actor(world.context(), 0), "spatial.Settings: " + problem);
    } else {
        grid_.setCellSize(size);
    }
}

}  // namespace graft::spatial
