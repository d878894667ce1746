#include "motion.hpp"

void moveAll(std::span<Position> positions, std::span<const Velocity> velocities, float dt) {
    for (std::size_t i = 0; i < positions.size(); ++i) {
        positions[i].x += velocities[i].x * dt;
        positions[i].y += velocities[i].y * dt;
        positions[i].z += velocities[i].z * dt;
    }
}
