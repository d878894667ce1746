#pragma once

#include "joint_end.hpp"

namespace graft::physics {

/// Solves a DistanceJoint for one step. Its calls are as a HingeConstraint's.
class DistanceConstraint {
public:
    /// The joint must last for the step.
    DistanceConstraint(DistanceJoint& joint, const JointEnd& own, const JointEnd& other, double dt);

    void recall();
    void remember() const;

    void solveSpeeds();
    bool solvePlaces() const;

private:
    /// How fast a pull of one brings the ends together.
    double responseTo(Vector direction, Vector ownArm, Vector otherArm) const;
    void setPull(double pull);

    DistanceJoint* joint_;
    JointEnd own_;
    JointEnd other_;
    double dt_;
    double length_;
    /// From the own end to the other.
    Vector direction_;
    double response_;
    /// The ends may part at `allowedSpeed_`, plus `give_` for each unit of the pull.
    double allowedSpeed_ = 0;
    double give_ = 0;
    /// Whether it is an elastic rope that is not stretched.
    bool isSlack_ = false;
    double pull_ = 0;
};

}  // namespace graft::physics
