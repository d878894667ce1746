#pragma once

#include "movers.hpp"

namespace graft::physics {

/// The point of a body, or of the World, that a joint holds during one step.
class JointEnd {
public:
    /// Where it is at some time. The arm leads to it from the centre of mass.
    struct Place {
        Vector point;
        Vector arm;
        double angle = 0;
    };

    /// `proxy` is null for the World.
    JointEnd(const Proxy* proxy, Mover& mover, Vec3 anchor) : mover_(&mover) {
        if (proxy == nullptr) {
            start_.point = Vector::of(anchor);
            return;
        }
        const Waypoint centre = proxy->here();
        const Vector arm = proxy->armTo(anchor);
        start_ = {Vector{centre.x, centre.y} + arm, arm, centre.angle};
    }

    const Place& atStart() const { return start_; }

    /// Where the speed and the correction so far would leave it.
    Place atEnd(double dt) const {
        const double turn = dt * mover_->speed.angular + mover_->correction.angular;
        const Vector shift =
            dt * Vector::of(mover_->speed.linear) + Vector::of(mover_->correction.linear);
        const Vector arm = turn != 0 ? start_.arm.turned(turn) : start_.arm;
        return {start_.point + shift + (arm - start_.arm), arm, start_.angle + turn};
    }

    double inverseMass() const { return mover_->inverseMass; }
    double inverseInertia() const { return mover_->inverseInertia; }
    double spin() const { return mover_->speed.angular; }
    Vector speed() const { return Vector::of(mover_->speed.linear) + spin() * start_.arm.left(); }

    /// An impulse at the point, and an angular one.
    void push(Vector impulse, double angular = 0) const {
        add(mover_->speed, impulse, start_.arm.cross(impulse) + angular);
    }

    /// The same for its place, which leaves its speed alone.
    void shift(const Place& place, Vector impulse, double angular = 0) const {
        mover_->jointShift += add(mover_->correction, impulse, place.arm.cross(impulse) + angular);
    }

    /// Notes that the joint bears on it, so that it can sleep in the air.
    void support() const { mover_->isSupported = mover_->inverseMass > 0; }

private:
    Vec2 add(Twist& twist, Vector impulse, double angular) const {
        if (mover_->inverseMass == 0) {
            return {0, 0};
        }
        const Vec2 change = toVec2(inverseMass() * impulse);
        twist.linear += change;
        twist.angular += static_cast<float>(inverseInertia() * angular);
        return change;
    }

    Mover* mover_;
    Place start_;
};

/// A joint is left alone where it is off by no more than this.
inline constexpr double jointPlay = 2e-4;
/// The most that one round mends, since it goes by the levers as they are.
inline constexpr double farthestJointShift = 0.2;

/// A force that goes between a component and the solver. The component may hold any value.
inline double withinReason(double force) {
    constexpr double most = 1e15;
    return std::isnan(force) ? 0 : std::clamp(force, -most, most);
}

}  // namespace graft::physics
