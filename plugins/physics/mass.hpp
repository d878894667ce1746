#pragma once

#include "vector.hpp"

#include <graft/plugins/physics.hpp>

namespace graft::physics {

/// How a body answers a push. All is zero for one that is not dynamic.
struct Mass {
    /// Relative to the body.
    Vec2 centre{};
    float inverse = 0;
    float inverseInertia = 0;

    /// Spreads the mass evenly over the solid colliders, which must have no problem.
    static Mass of(const Body& body, const Shapes& shapes, Vec3 scale);
};

}  // namespace graft::physics
