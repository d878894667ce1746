#include "joint_solver.hpp"

#include "limits.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

/// The anchor that lies at a point of the World.
Vec3 anchorAt(const Proxy* proxy, Vector point) {
    Vec3 scale{1, 1, 1};
    if (proxy != nullptr) {
        point = (point - Vector::of(proxy->place.position)).turned(-proxy->angle);
        scale = proxy->pose.scale;
    }
    const auto unscaled = [](double part, float by) {
        return by != 0 ? std::clamp<double>(part / by, -farthestAnchor, farthestAnchor) : 0;
    };
    return toVec3(Vector{unscaled(point.x, scale.x), unscaled(point.y, scale.y)});
}

void release(Hinge& hinge) {
    hinge.force = {};
    hinge.motorTorque = 0;
    hinge.limitTorque = 0;
}

void release(DistanceJoint& joint) {
    joint.tension = 0;
}

}  // namespace

bool JointSolver::isPushed(const Proxy* proxy) const {
    return proxy != nullptr && proxy->isAwake && proxy->isDynamic() &&
           !movers_->of(*proxy).isHeld();
}

void JointSolver::findHolders() {
    const auto addIfHolder = [&](Proxy& proxy) {
        if (proxy.isValid && proxy.hasJoints()) {
            holders_.push_back(&proxy);
        }
    };
    for (const Mover& mover : movers_->all()) {
        if (isPushed(mover.proxy)) {
            addIfHolder(*mover.proxy);
            mirror_->forEachJoined(mover.proxy->actor, addIfHolder);
        }
    }
    std::ranges::sort(holders_, {}, &Proxy::actor);
    holders_.erase(std::unique(holders_.begin(), holders_.end()), holders_.end());
}

void JointSolver::begin(World world, float dt) {
    holders_.clear();
    hinges_.clear();
    distances_.clear();
    if (!mirror_->hasJoints()) {
        return;
    }
    findHolders();
    for (Proxy* const holder : holders_) {
        const Actor actor(world.context(), holder->actor);
        Joints& joints = *actor.get<Joints>();
        for (Hinge& hinge : joints.hinges) {
            add(actor, *holder, hinge, dt);
        }
        for (DistanceJoint& joint : joints.distances) {
            add(actor, *holder, joint, dt);
        }
    }
}

template <class Joint>
void JointSolver::add(Actor actor, Proxy& holder, Joint& joint, float dt) {
    const Proxy* const other = mirror_->find(joint.other.handle());
    if (joint.other && (other == nullptr || !other->isValid || other->owner == holder.owner)) {
        release(joint);
        if (const Actor named = joint.other.in(actor.world()); named && !named.has<Body>()) {
            errors_->logOnce(actor, "physics.Joints: a joint's other is \"" +
                                        std::string(named.name()) +
                                        "\", which has no physics.Body; give it one");
        }
    } else if (isPushed(&holder) || isPushed(other)) {
        constrain(joint, holder, other, dt);
    }
}

JointEnd JointSolver::endOn(const Proxy* proxy, Vec3 anchor) {
    const bool moves = proxy != nullptr && (!proxy->isDynamic() || isPushed(proxy));
    return {proxy, moves ? movers_->of(*proxy) : still_, anchor};
}

void JointSolver::constrain(Hinge& hinge, const Proxy& holder, const Proxy* other, float dt) {
    const JointEnd own = endOn(&holder, hinge.anchor);
    const float sense = holder.isMirrored() ? -1 : 1;
    if (!hinge.otherAnchor) {
        hinge.otherAnchor = anchorAt(other, own.atStart().point);
    }
    if (!hinge.restAngle) {
        const float theirs = other != nullptr ? other->angle : 0;
        hinge.restAngle = sense * (holder.angle - theirs) / core::radiansPerDegree;
    }
    hinges_.emplace_back(hinge, own, endOn(other, *hinge.otherAnchor), sense, dt);
}

void JointSolver::constrain(DistanceJoint& joint, const Proxy& holder, const Proxy* other,
                            float dt) {
    const JointEnd own = endOn(&holder, joint.anchor);
    const JointEnd theirs = endOn(other, joint.otherAnchor);
    if (!joint.length) {
        const double distance = (theirs.atStart().point - own.atStart().point).length();
        joint.length = std::min(static_cast<float>(distance), farthestAnchor);
    }
    distances_.emplace_back(joint, own, theirs, dt);
}

// Going both ways in turn carries a pull along a chain from either end.
template <class Visitor>
void JointSolver::sweep(bool isBackward, Visitor visit) {
    if (isBackward) {
        std::for_each(distances_.rbegin(), distances_.rend(), visit);
        std::for_each(hinges_.rbegin(), hinges_.rend(), visit);
    } else {
        std::for_each(hinges_.begin(), hinges_.end(), visit);
        std::for_each(distances_.begin(), distances_.end(), visit);
    }
}

void JointSolver::recall() {
    sweep(false, [](auto& joint) { joint.recall(); });
}

void JointSolver::solveSpeeds() {
    // A chain needs more rounds than a stack, since a gap in it shows.
    constexpr int sweeps = 4;
    for (int count = 0; count < sweeps && !holders_.empty(); ++count) {
        sweep(count % 2 != 0, [](auto& joint) { joint.solveSpeeds(); });
    }
}

void JointSolver::solvePlaces() {
    constexpr int mostSweeps = 12;
    bool isOff = !holders_.empty();
    for (int count = 0; count < mostSweeps && std::exchange(isOff, false); ++count) {
        sweep(count % 2 != 0, [&](auto& joint) { isOff = joint.solvePlaces() || isOff; });
    }
}

void JointSolver::finish(World world) {
    sweep(false, [](auto& joint) { joint.remember(); });
    for (Proxy* const holder : holders_) {
        mirror_->noteJointsWritten({world.context(), holder->actor}, *holder);
    }
}

}  // namespace graft::physics
