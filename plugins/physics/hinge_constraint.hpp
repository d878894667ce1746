#pragma once

#include "joint_end.hpp"

namespace graft::physics {

/// Solves a Hinge for one step.
class HingeConstraint {
public:
    /// The hinge must be filled in, and last for the step. `sense` is -1 for a mirrored actor, and
    /// otherwise 1.
    HingeConstraint(Hinge& hinge, const JointEnd& own, const JointEnd& other, double sense,
                    double dt);

    /// Applies the forces of the last step, and stores those of this one.
    void recall();
    void remember() const;

    void solveSpeeds();
    /// Brings the ends together as the step ends. Gives whether there was anything to mend.
    bool solvePlaces() const;

private:
    /// How the two ends answer impulses, for some pair of arms.
    class Response {
    public:
        Response(const JointEnd& own, Vector ownArm, const JointEnd& other, Vector otherArm);

        /// The impulse that moves the own end so against the other.
        Vector impulseFor(Vector change) const;
        /// The impulse that keeps the ends together under an angular impulse of one.
        Vector counterImpulse() const { return counterImpulse_; }
        /// How far the two turn the bodies against each other. Zero if neither can turn.
        double turn() const { return turn_; }

    private:
        double xx_;
        double xy_;
        double yy_;
        Vector counterImpulse_;
        double turn_;
    };

    void push(Vector impulse, double angular);
    /// Makes `held`, the angular impulse of the motor or of the limits so far, into `wanted`.
    void turn(double& held, double wanted);

    Hinge* hinge_;
    JointEnd own_;
    JointEnd other_;
    Response response_;
    double dt_;
    double motorSpeed_;
    /// How far it may turn in this step, each way. They have one sign if it is beyond a limit.
    double leastTurn_ = 0;
    double mostTurn_ = 0;
    bool hasLimits_;
    Vector impulse_;
    double motorImpulse_ = 0;
    double limitImpulse_ = 0;
};

}  // namespace graft::physics
