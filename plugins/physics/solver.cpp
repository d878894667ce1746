#include "solver.hpp"

#include "pushes.hpp"

#include <algorithm>

namespace graft::physics {
namespace {

bool wasPressed(const Touch& touch) {
    return touch.points > 0 && (touch.pressure[0] > 0 || touch.pressure[1] > 0);
}

void accelerate(Mover& mover, Vec2 gravity, float dt) {
    const Body& body = mover.proxy->body;
    if (const Extras* const extras = mover.proxy->extras.get();
        extras != nullptr && extras->force()) {
        applyConstantForce(mover, *extras->force(), dt);
    }
    mover.fall += dt * body.gravityScale * gravity;
    mover.speed.linear = 1 / (1 + dt * body.drag) * (mover.speed.linear + mover.fall);
    mover.speed.angular /= 1 + dt * body.spinDrag;
}

/// A body that still rises out of a platform's top is held too. That does nothing to it, unless it
/// turns back within this step.
bool passesAtStart(Contact& contact, const Manifold& manifold, float dt) {
    const Proxy* const rider = contact.rider(manifold, dt);
    const bool passes = rider == nullptr || rider->drop != Drop::none;
    contact.wasPassing = contact.wasPassing || passes;
    return passes;
}

void layTrack(Mover& mover, float dt) {
    mover.headOn(mover.proxy->here(), dt);
    const Twist& correction = mover.correction;
    if (core::isFinite(toVec3(correction.linear)) && std::isfinite(correction.angular)) {
        Waypoint& end = mover.proxy->track.back();
        end.x += correction.linear.x;
        end.y += correction.linear.y;
        end.angle += correction.angular;
    }
}

}  // namespace

void Solver::solve(Movers& movers, std::vector<Contact>& contacts, JointSolver& joints,
                   Vec2 gravity, float dt) {
    // In a longer step gravity does more, and a stack needs more rounds to stand.
    const int speedRounds = static_cast<int>(std::clamp(240 * dt, 8.0F, 24.0F));
    constexpr int depthRounds = 3;
    for (Mover& mover : movers.all()) {
        if (mover.proxy->isDynamic() && !mover.isHeld()) {
            accelerate(mover, gravity, dt);
        }
    }
    constrain(movers, contacts, dt);
    joints.recall();
    for (std::size_t i = 0; i < constraints_.size(); ++i) {
        const Touch& touch = sources_[i].contact->touch;
        constraints_[i].aimAtStart(wasPressed(touch));
        constraints_[i].recall(touch, dt);
    }
    for (int round = 0; round < speedRounds; ++round) {
        joints.solveSpeeds();
        for (Constraint& constraint : constraints_) {
            constraint.solveSpeeds();
        }
    }
    for (int round = 0; round < depthRounds; ++round) {
        joints.solvePlaces();
        for (Constraint& constraint : constraints_) {
            constraint.solveDepth(dt);
        }
    }
    for (std::size_t i = 0; i < constraints_.size(); ++i) {
        Contact& contact = *sources_[i].contact;
        constraints_[i].remember(contact.touch, dt);
        if (constraints_[i].pushes()) {
            contact.hasMet = true;
            contact.setSpot(sources_[i].spot);
            movers.of(*contact.pair.first).isSupported = contact.pair.first->isDynamic();
            movers.of(*contact.pair.second).isSupported = contact.pair.second->isDynamic();
        }
    }
    for (Mover& mover : movers.all()) {
        if (!mover.isHeld()) {
            layTrack(mover, dt);
        }
    }
}

void Solver::constrain(Movers& movers, std::vector<Contact>& contacts, float dt) {
    constraints_.clear();
    sources_.clear();
    for (Contact& contact : contacts) {
        const Pair& pair = contact.pair;
        const bool isSolved = contact.isValid && !pair.trigger &&
                              (pair.first->isDynamic() || pair.second->isDynamic());
        const Manifold manifold = isSolved ? Manifold::of(pair, Placement::of(pair)) : Manifold();
        if (manifold.count == 0 || (pair.isOneWay() && passesAtStart(contact, manifold, dt)) ||
            manifold.isGraze()) {
            contact.touch.points = 0;
            continue;
        }
        Mover& first = movers.of(*pair.first);
        Mover& second = movers.of(*pair.second);
        if (wasPressed(contact.touch)) {
            first.wasSupported = pair.first->isDynamic();
            second.wasSupported = pair.second->isDynamic();
        }
        constraints_.emplace_back(pair, manifold, first, second);
        sources_.push_back({&contact, manifold.spot});
    }
}

}  // namespace graft::physics
