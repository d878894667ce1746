#include "hinge_constraint.hpp"

#include <numbers>

namespace graft::physics {

// The determinants are written as sums of squares, which no long arm can round to zero.
HingeConstraint::Response::Response(const JointEnd& own, Vector ownArm, const JointEnd& other,
                                    Vector otherArm) {
    const double mass = own.inverseMass() + other.inverseMass();
    const double first = own.inverseInertia();
    const double second = other.inverseInertia();
    const double skew = ownArm.cross(otherArm);
    const double determinant =
        mass * (mass + first * ownArm.dot(ownArm) + second * otherArm.dot(otherArm)) +
        first * second * skew * skew;
    xx_ = (mass + first * ownArm.x * ownArm.x + second * otherArm.x * otherArm.x) / determinant;
    xy_ = (first * ownArm.x * ownArm.y + second * otherArm.x * otherArm.y) / determinant;
    yy_ = (mass + first * ownArm.y * ownArm.y + second * otherArm.y * otherArm.y) / determinant;
    counterImpulse_ = -impulseFor((first * ownArm + second * otherArm).left());
    const Vector between = ownArm - otherArm;
    turn_ = mass * (mass * (first + second) + first * second * between.dot(between)) / determinant;
}

Vector HingeConstraint::Response::impulseFor(Vector change) const {
    return {xx_ * change.x + xy_ * change.y, xy_ * change.x + yy_ * change.y};
}

HingeConstraint::HingeConstraint(Hinge& hinge, const JointEnd& own, const JointEnd& other,
                                 double sense, double dt)
    : hinge_(&hinge),
      own_(own),
      other_(other),
      response_(own, own.atStart().arm, other, other.atStart().arm),
      dt_(dt),
      motorSpeed_(sense * hinge.motorSpeed * core::radiansPerDegree),
      hasLimits_(hinge.maxAngle - hinge.minAngle < 360 && response_.turn() > 0) {
    // Angles wrap opposite the middle of the range, so it goes back to the nearer limit.
    const double middle = (double{hinge.minAngle} + hinge.maxAngle) / 2 * core::radiansPerDegree;
    const double half = (double{hinge.maxAngle} - hinge.minAngle) / 2 * core::radiansPerDegree;
    const double aside =
        std::remainder(own.atStart().angle - other.atStart().angle -
                           sense * (radiansOf(hinge.restAngle.value_or(0)) + middle),
                       2 * std::numbers::pi);
    leastTurn_ = -half - aside;
    mostTurn_ = half - aside;
}

void HingeConstraint::push(Vector impulse, double angular) {
    own_.push(impulse, angular);
    other_.push(-impulse, -angular);
    impulse_ = impulse_ + impulse;
}

// An angular impulse alone would mostly spin each body about its own centre, and the next round
// would undo that. A limit would then give way under a weight on a long arm.
void HingeConstraint::turn(double& held, double wanted) {
    const double change = wanted - std::exchange(held, wanted);
    push(change * response_.counterImpulse(), change);
}

void HingeConstraint::recall() {
    const double most = response_.turn() > 0 ? hinge_->maxMotorTorque : 0;
    motorImpulse_ = dt_ * std::clamp(withinReason(hinge_->motorTorque), -most, most);
    limitImpulse_ = hasLimits_ ? dt_ * withinReason(hinge_->limitTorque) : 0;
    push(dt_ * Vector{withinReason(hinge_->force.x), withinReason(hinge_->force.y)},
         motorImpulse_ + limitImpulse_);
}

void HingeConstraint::remember() const {
    hinge_->force = toVec3(Vector{withinReason(impulse_.x / dt_), withinReason(impulse_.y / dt_)});
    hinge_->motorTorque = static_cast<float>(withinReason(motorImpulse_ / dt_));
    hinge_->limitTorque = static_cast<float>(withinReason(limitImpulse_ / dt_));
    if (impulse_ != Vector{}) {
        own_.support();
        other_.support();
    }
}

void HingeConstraint::solveSpeeds() {
    push(response_.impulseFor(other_.speed() - own_.speed()), 0);
    if (const double most = dt_ * hinge_->maxMotorTorque; most > 0 && response_.turn() > 0) {
        const double lack = motorSpeed_ - (own_.spin() - other_.spin());
        turn(motorImpulse_, std::clamp(motorImpulse_ + lack / response_.turn(), -most, most));
    }
    if (hasLimits_) {
        const double unlimited = own_.spin() - other_.spin() - limitImpulse_ * response_.turn();
        const double allowed =
            std::clamp(unlimited, std::min(leastTurn_, 0.0) / dt_, std::max(mostTurn_, 0.0) / dt_);
        turn(limitImpulse_, (allowed - unlimited) / response_.turn());
    }
}

bool HingeConstraint::solvePlaces() const {
    const JointEnd::Place own = own_.atEnd(dt_);
    const JointEnd::Place other = other_.atEnd(dt_);
    const Vector gap = other.point - own.point;
    const double turned = own.angle - own_.atStart().angle - (other.angle - other_.atStart().angle);
    const bool isBeyond =
        hasLimits_ && (turned < leastTurn_ - jointPlay || turned > mostTurn_ + jointPlay);
    const double distance = gap.length();
    if (!(distance > jointPlay) && !isBeyond) {
        return false;
    }
    const Response response(own_, own.arm, other_, other.arm);
    Vector impulse =
        response.impulseFor(farthestJointShift / std::max(distance, farthestJointShift) * gap);
    double angular = 0;
    if (hasLimits_) {
        const double next = turned + own_.inverseInertia() * own.arm.cross(impulse) +
                            other_.inverseInertia() * other.arm.cross(impulse);
        const double back = std::clamp(next, leastTurn_, mostTurn_) - next;
        angular = std::clamp(back, -farthestJointShift, farthestJointShift) / response.turn();
        impulse = impulse + angular * response.counterImpulse();
    }
    own_.shift(own, impulse, angular);
    other_.shift(other, -impulse, -angular);
    return true;
}

}  // namespace graft::physics
