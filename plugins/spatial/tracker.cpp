#include "tracker.hpp"

#include <graft/plugins/core.hpp>
#include <graft/plugins/spatial.hpp>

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
        const Transform* local = actor.get<Transform>();
        if (const std::uint32_t index = grid_.find(actor.handle());
            index != Grid::none && local != nullptr) {
            place(actor, local->position, index);
        }
    });
}

void Tracker::add(Actor actor) {
    if (actor.has<SpatialIndexed>() && actor.has<Transform>() && actor.alive()) {
        place(actor, core::worldTransform(actor).position, grid_.find(actor.handle()));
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
    if (grid_.entries()[index].position != position) {
        grid_.move(index, position);
    }
    return index;
}

void Tracker::sweep(World world) {
    applySettings(world);
    ++sweeps_;
    std::size_t visited = 0;
    const Result swept = world.query().with<SpatialIndexed>().includeInactive().each(
        [&](Actor actor, const Transform& local, const Parent* parent) {
            if (visited == order_.size()) {
                order_.push_back(Grid::none);
            }
            order_[visited] = place(actor, core::worldTransform(local, parent).position,
                                    grid_.find(actor.handle(), order_[visited]));
            if (order_[visited] != Grid::none) {
                grid_.mark(order_[visited++], sweeps_);
            }
        });
    for (std::size_t index = grid_.entries().size();
         swept && index > 0 && visited < grid_.entries().size(); --index) {
        if (grid_.entries()[index - 1].mark != sweeps_) {
            grid_.erase(static_cast<std::uint32_t>(index - 1));
        }
    }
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
