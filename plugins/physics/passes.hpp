#pragma once

#include "mirror.hpp"
#include "pair.hpp"

#include <vector>

namespace graft::physics {

/// Finds the colliders that bodies have passed through within a step, where nothing stops them:
/// pairs with a trigger, and solid pairs with no dynamic body.
class Passes {
public:
    Passes(Mirror& mirror, common::ErrorLog& errors) : mirror_(&mirror), errors_(&errors) {}

    /// For bodies whose tracks are final, and are covered in the tree.
    void find(World world, const std::vector<Proxy*>& moved);

    /// Both are sorted: the pairs that overlapped as the step began, and those that met later.
    const std::vector<Overlap>& atStart() const { return atStart_; }
    const std::vector<Overlap>& later() const { return later_; }

private:
    void findCandidates(Proxy& proxy);
    /// Gives whether they meet after the start.
    bool follow(const Pair& pair);

    Mirror* mirror_;
    common::ErrorLog* errors_;
    std::vector<Pair> candidates_;
    std::vector<Overlap> atStart_;
    std::vector<Overlap> later_;
};

}  // namespace graft::physics
