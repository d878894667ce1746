// When two hulls that move and turn evenly first come within a distance of each other.
#pragma once

#include "hull.hpp"

#include <optional>

namespace graft::physics {

/// A hull's way through a time that lasts from 0 to 1. It turns about its pivot.
struct Passage {
    const Hull* hull = nullptr;
    /// In the hull's space.
    Vec2 pivot;
    /// Where the pivot starts, and how far it goes.
    Vector start;
    Vector shift;
    /// The angle at the start, also as a Rotation, and how far it turns.
    double angle = 0;
    Rotation rotation;
    double turn = 0;
};

/// The first time at which the cores are at most a little more than `distance` apart, which must be
/// above zero. If the search takes too long, it gives a time before which they are farther apart.
std::optional<double> timeOfApproach(const Passage& first, const Passage& second, double distance);

}  // namespace graft::physics
