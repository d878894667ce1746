#pragma once

#include "distance_constraint.hpp"
#include "hinge_constraint.hpp"

#include <vector>

namespace graft::physics {

/// Solves the joints of the bodies that are awake, in the order of their holders' handles. All that
/// it takes from one step to the next is in the Joints components.
class JointSolver {
public:
    JointSolver(Mirror& mirror, Movers& movers, common::ErrorLog& errors)
        : mirror_(&mirror), movers_(&movers), errors_(&errors) {}

    /// Finds the joints of this step, and fills in their empty fields. No mover may be added from
    /// here until `finish`.
    void begin(World world, float dt);

    /// Applies the forces of the last step.
    void recall();
    void solveSpeeds();
    /// Mends what the speeds would leave apart, by the movers' `correction`.
    void solvePlaces();

    /// Stores the forces of this step.
    void finish(World world);

private:
    void findHolders();
    template <class Joint>
    void add(Actor actor, Proxy& holder, Joint& joint, float dt);
    void constrain(Hinge& hinge, const Proxy& holder, const Proxy* other, float dt);
    void constrain(DistanceJoint& joint, const Proxy& holder, const Proxy* other, float dt);
    JointEnd endOn(const Proxy* proxy, Vec3 anchor);
    bool isPushed(const Proxy* proxy) const;
    template <class Visitor>
    void sweep(bool isBackward, Visitor visit);

    Mirror* mirror_;
    Movers* movers_;
    common::ErrorLog* errors_;
    std::vector<Proxy*> holders_;
    std::vector<HingeConstraint> hinges_;
    std::vector<DistanceConstraint> distances_;
    /// For the World, and for a body that is left out of a pile.
    Mover still_;
};

}  // namespace graft::physics
