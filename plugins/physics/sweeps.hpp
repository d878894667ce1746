// Where a convex shape that moves in a straight line first touches another.
#pragma once

#include "rounded.hpp"

#include <optional>

namespace graft::physics {

struct Meeting {
    /// How far the mover has gone. It is zero if they overlap or touch at the start.
    double distance = 0;
    /// Out of the obstacle.
    Vector normal;
    /// How deep they overlap at the start.
    double depth = 0;
};

/// The mover starts at `from`, and goes `length` along `direction`, which is of length 1 or zero.
/// It meets nothing that it moves out of, or that it would overlap by no more than `graze` even if
/// it went on for ever. With no direction it meets what it overlaps.
std::optional<Meeting> meetingOf(const Rounded& mover, const Rounded& obstacle, Vector from,
                                 Vector direction, double length, double graze);

/// The point of the obstacle that the mover touches from `at`. Of a side it is the middle.
Vector touchedPoint(const Rounded& mover, Vector at, const Rounded& obstacle, Vector normal);

}  // namespace graft::physics
