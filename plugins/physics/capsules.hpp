#pragma once

#include "part.hpp"

namespace graft::physics {

/// Fills an empty manifold for a capsule and a collider of any form, which Box2D 2.4 cannot.
void collideCapsule(b2Manifold& manifold, const CapsuleShape& capsule, const b2Transform& here,
                    const Part& other, const b2Transform& there);

}  // namespace graft::physics
