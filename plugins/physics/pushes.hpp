// Impulses and forces.
#pragma once

#include "movers.hpp"

namespace graft::physics {

/// A force or an impulse as a call gives it, with the torque or the angular impulse beside it.
struct Effort {
    Vec3 linear;
    /// In the World. Null for the centre of mass.
    const Vec3* point = nullptr;
    float angular = 0;
};

// These read the components as they are, so what they do does not depend on what a ray has seen.
// Each gives false unless the actor has a dynamic Body and all is in range.

bool addImpulse(Actor actor, const Effort& impulse, common::ErrorLog& errors);
bool addForce(Actor actor, const Effort& force, float seconds, Pushes& pushes,
              common::ErrorLog& errors);

/// Gives the movers this step's share of the pushes, and forgets the pushes that are over or whose
/// body is not awake.
void spendPushes(Pushes& pushes, Mirror& mirror, Movers& movers, float dt);

void applyConstantForce(Mover& mover, const ConstantForce& constant, float dt);

}  // namespace graft::physics
