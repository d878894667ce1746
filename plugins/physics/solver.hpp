#pragma once

#include "constraint.hpp"
#include "contacts.hpp"
#include "joint_solver.hpp"

#include <vector>

namespace graft::physics {

/// Gives each mover its speed and its track for a step, from gravity, forces, drag, its joints and
/// the contacts that it has as the step begins.
class Solver {
public:
    void solve(Movers& movers, std::vector<Contact>& contacts, JointSolver& joints, Vec2 gravity,
               float dt);

private:
    void constrain(Movers& movers, std::vector<Contact>& contacts, float dt);

    struct Source {
        Contact* contact;
        Spot spot;
    };

    std::vector<Constraint> constraints_;
    /// One for each constraint.
    std::vector<Source> sources_;
};

}  // namespace graft::physics
