#pragma once

#include "dispatch/creation.hpp"
#include "dispatch/part.hpp"
#include "dispatch/requirements.hpp"
#include "dispatch/teardown.hpp"

namespace graft::host {

/// Adds and removes the components of living actors, at once. Never used in a callback.
class Membership : Part {
public:
    Membership(const Part& part, const Requirements& requirements, const Observers& observers,
               Creation& creation, Teardown& teardown, const Backlog& backlog)
        : Part(part),
          requirements_(&requirements),
          observers_(&observers),
          creation_(&creation),
          teardown_(&teardown),
          backlog_(&backlog) {}

    /// A null `value` means the default. With `asClone` it gets `onClone` first.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value, bool asClone);
    GraftStatus remove(GraftActor actor, TypeIndex type);

    /// Gives all actors what their archetypes have gained, and the hooks that they have missed.
    void catchUpAll();
    /// Whether a flush is to do that.
    bool isCatchUpDue() const { return catchUpDue_; }
    void scheduleCatchUp() noexcept { catchUpDue_ = true; }

private:
    /// Whether no plugin code runs for it. All steps are then one.
    bool isUnheardOnArrival(TypeIndex type, const SparsePool& pool) const;
    bool isUnheardOnLeaving(TypeIndex type, const SparsePool& pool) const;
    GraftStatus addStepByStep(GraftActor actor, TypeIndex type, const void* value, bool asClone);
    GraftStatus removeStepByStep(GraftActor actor, TypeIndex type);
    GraftStatus vetoed(Cell cell);

    const Requirements* requirements_;
    const Observers* observers_;
    Creation* creation_;
    Teardown* teardown_;
    const Backlog* backlog_;
    bool catchUpDue_ = false;
};

}  // namespace graft::host
