#pragma once

#include "common/checks.hpp"
#include "grid.hpp"

#include <graft/plugins/spatial.hpp>

namespace graft::spatial {

/// Keeps a Grid up to date with a World.
class Tracker {
public:
    const Grid& grid() const { return grid_; }

    /// Subscribes the observers that index, drop and move actors, and indexes those that exist.
    void observe(World world);

    /// Follows plain writes. It also finds what no observer sees: components that a reload has
    /// parked or brought back.
    void sweep(World world);

private:
    void add(Actor actor);
    void remove(Actor actor);
    /// Returns the entry's index, or `Grid::none` if the position is not finite.
    std::uint32_t place(Actor actor, Vec3 position, std::uint32_t index);
    void dropUntagged(World world);
    void applySettings(World world);

    Grid grid_;
    Moment swept_;
    Roster<SpatialIndexed> tagged_;
    /// The actors that observers have indexed since the last sweep, and that `tagged_` may lack.
    std::vector<ActorRef> newcomers_;
    common::ErrorLog errors_;
};

struct Tracking {
    Transient<Tracker> tracker;
};
GRAFT_TYPE(Tracking, "spatial.Tracking");

inline Tracker& trackerOf(World world) {
    return *world.resource<Tracking>()->tracker;
}

}  // namespace graft::spatial
