#pragma once

#include "constraint.hpp"

#include <vector>

namespace graft::physics {

/// Keeps bodies from passing through solid ones within a step. It finds where their tracks meet,
/// lets them collide there, earliest first, and lays the rest of their tracks anew.
///
/// That is between a dynamic body and one that is not, and between two dynamic bodies of which one
/// is `fast`. The solver alone deals with other pairs, in the next step.
class Impacts {
public:
    Impacts(Mirror& mirror, Movers& movers) : mirror_(&mirror), movers_(&movers) {}

    /// Gives the pairs that have collided, sorted. A sleeper that is hit becomes a mover.
    const std::vector<Overlap>& resolve(float dt);

private:
    struct Impact {
        double time = 0;
        Pair pair;
        /// The body whose search has found it.
        Proxy* finder = nullptr;
        /// The lengths of the two tracks then. It is void once either has grown.
        std::array<std::size_t, 2> waypoints{};

        /// For a heap with the earliest on top.
        bool operator<(const Impact& other) const;
    };

    struct Candidate {
        Interval times;
        Pair pair;
    };

    /// For an impact that has come due.
    void settle(const Impact& impact, bool isCrowded, float dt);
    void findCandidates(Proxy& proxy, BoundsTree::Kinds among, double now);
    /// Whether colliders that touch so are solid for each other.
    bool isSolid(const Pair& pair, const Manifold& manifold) const;
    /// `near` is a part of the time from `now` on.
    std::optional<double> timeOfImpact(const Pair& pair, double now, Interval near) const;
    void search(Proxy& proxy, double now);
    void constrain(const Pair& pair, const Manifold& manifold, double time);
    /// Adds what else the body touches at that time, but for dynamic bodies.
    void constrainSurroundings(Proxy& proxy, const Pair& hit, double time);
    void collide(const Pair& pair, double time, float dt);

    Mirror* mirror_;
    Movers* movers_;
    std::vector<Impact> due_;
    std::vector<Candidate> candidates_;
    std::vector<Constraint> constraints_;
    std::vector<Overlap> collided_;
    /// The pairs of colliders that the searches have compared.
    std::size_t comparisons_ = 0;
};

}  // namespace graft::physics
