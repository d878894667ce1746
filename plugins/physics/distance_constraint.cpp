#include "distance_constraint.hpp"

#include <numbers>

namespace graft::physics {
namespace {

/// For ends that lie on each other.
constexpr Vector anyDirection{0, 1};

}  // namespace

DistanceConstraint::DistanceConstraint(DistanceJoint& joint, const JointEnd& own,
                                       const JointEnd& other, double dt)
    : joint_(&joint),
      own_(own),
      other_(other),
      dt_(dt),
      length_(joint.length.value_or(0)),
      direction_((other.atStart().point - own.atStart().point).direction(anyDirection)),
      response_(responseTo(direction_, own.atStart().arm, other.atStart().arm)) {
    const double stretch = (other.atStart().point - own.atStart().point).length() - length_;
    if (joint.frequency > 0) {
        // The spring's force is that of the step's end, which keeps a stiff one stable.
        const double pace = 2 * std::numbers::pi * joint.frequency;
        const double resistance = 2 * joint.damping * pace + dt * pace * pace;
        give_ = response_ / (dt * resistance);
        allowedSpeed_ = -stretch * pace * pace / resistance;
        isSlack_ = joint.rope && stretch < 0;
    } else if (joint.rope) {
        allowedSpeed_ = std::max(-stretch, 0.0) / dt;
    }
}

double DistanceConstraint::responseTo(Vector direction, Vector ownArm, Vector otherArm) const {
    const double own = ownArm.cross(direction);
    const double other = otherArm.cross(direction);
    return own_.inverseMass() + other_.inverseMass() + own_.inverseInertia() * own * own +
           other_.inverseInertia() * other * other;
}

void DistanceConstraint::setPull(double pull) {
    const double allowed = joint_->rope ? std::max(pull, 0.0) : pull;
    const double wanted = isSlack_ ? 0 : allowed;
    const Vector change = (wanted - std::exchange(pull_, wanted)) * direction_;
    own_.push(change);
    other_.push(-change);
}

void DistanceConstraint::recall() {
    setPull(dt_ * withinReason(joint_->tension));
}

void DistanceConstraint::remember() const {
    joint_->tension = static_cast<float>(withinReason(pull_ / dt_));
    if (pull_ != 0) {
        own_.support();
        other_.support();
    }
}

void DistanceConstraint::solveSpeeds() {
    const double parting = direction_.dot(other_.speed() - own_.speed());
    setPull(pull_ + (parting - allowedSpeed_ - give_ * pull_) / (response_ + give_));
}

bool DistanceConstraint::solvePlaces() const {
    if (joint_->frequency > 0) {
        return false;
    }
    const JointEnd::Place own = own_.atEnd(dt_);
    const JointEnd::Place other = other_.atEnd(dt_);
    const double stretch = (other.point - own.point).length() - length_;
    if (!((joint_->rope ? stretch : std::abs(stretch)) > jointPlay)) {
        return false;
    }
    const Vector direction = (other.point - own.point).direction(anyDirection);
    const Vector impulse = std::clamp(stretch, -farthestJointShift, farthestJointShift) /
                           responseTo(direction, own.arm, other.arm) * direction;
    own_.shift(own, impulse);
    other_.shift(other, -impulse);
    return true;
}

}  // namespace graft::physics
