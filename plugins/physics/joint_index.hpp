#pragma once

#include "extras.hpp"

#include <unordered_map>
#include <unordered_set>

namespace graft::physics {

/// Finds the actors that a joint ties to an actor, whichever of the two holds the joint.
class JointIndex {
public:
    bool isEmpty() const { return others_.empty(); }

    /// Takes the joints that an actor holds, in place of its former ones.
    void set(GraftActor holder, const Joints& joints);

    /// Calls `visit(GraftActor)` for each, in any order, and twice for one that is tied both ways.
    /// The actors need not run.
    template <class Visitor>
    void forEachPartner(GraftActor actor, Visitor visit) const {
        visitAll(others_, actor, visit);
        visitAll(holders_, actor, visit);
    }

private:
    using Ties = std::unordered_map<GraftActor, std::unordered_set<GraftActor>>;

    template <class Visitor>
    static void visitAll(const Ties& ties, GraftActor actor, Visitor& visit) {
        if (const auto found = ties.find(actor); found != ties.end()) {
            for (const GraftActor partner : found->second) {
                visit(partner);
            }
        }
    }

    /// By holder. One whose joints all end in the World has an empty set.
    Ties others_;
    /// By the other end.
    Ties holders_;
};

}  // namespace graft::physics
