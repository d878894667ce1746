// The work of a tick.
#pragma once

#include <graft/graft.hpp>

#include <span>

struct Position {
    float x = 0;
    float y = 0;
    float z = 0;

    bool operator==(const Position&) const = default;
};
GRAFT_TYPE(Position, "bench.Position", x, y, z);

struct Velocity {
    float x = 0;
    float y = 0;
    float z = 0;

    void move(Position& position, float dt) const {
        position.x += x * dt;
        position.y += y * dt;
        position.z += z * dt;
    }

    void update(graft::Actor, const graft::Tick& tick, Position& position) const {
        move(position, tick.dt);
    }
};
GRAFT_TYPE(Velocity, "bench.Velocity", x, y, z);

/// The same over two plain arrays.
void moveAll(std::span<Position> positions, std::span<const Velocity> velocities, float dt);
