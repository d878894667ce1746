// What gameplay does with parents and children.
#pragma once
#include <graft/hide_macros.h>

#include <graft/graft.hpp>

#include <vector>

namespace graft::core {

/// The living actors whose Parent names this one, in no promised order.
inline std::vector<Actor> childrenOf(Actor parent) {
    std::vector<ActorRef> found(parent.children());
    parent.children(found.data(), found.size());
    std::vector<Actor> children(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) {
        children[i] = found[i].in(parent.world());
    }
    return children;
}

/// A child's own switch is set whenever its parent's is, and when it gets a parent.
struct ActiveWithParent {};
GRAFT_TYPE(ActiveWithParent, "core.ActiveWithParent");

/// The service, for the game thread.
struct Parenting {
    /// After a failure, `World::lastError` says why.
    GraftStatus (*reparent)(GraftWorld*, ActorRef child, ActorRef parent);
};
GRAFT_SERVICE(Parenting, "core.Parenting", 1);

/// Gives the actor another parent, or none, and leaves it where it is in the World. In a callback,
/// an actor that has no Parent yet gets it at the next flush. It is a template, so that only a
/// plugin that calls it pays for it.
template <class Table = Parenting>
Result reparent(Actor child, Actor parent) {
    const Service<Table> service = child.world().service<Table>();
    return {child.world().context(), service ? service.call(&Table::reparent, child, parent)
                                             : GraftStatus{GRAFT_ERROR_UNKNOWN_SERVICE}};
}

}  // namespace graft::core

#include <graft/restore_macros.h>
