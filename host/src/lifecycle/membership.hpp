#pragma once

#include "invoke/subsystem_with.hpp"
#include "lifecycle/creation.hpp"
#include "lifecycle/requirements.hpp"
#include "lifecycle/teardown.hpp"

namespace graft::host {

/// Adds and removes the components of living actors, at once. Never used in a callback.
class Membership : public StateKind,
                   SubsystemWith<const Requirements, const Observers, Creation, Teardown, Backlog> {
public:
    using SubsystemWith::SubsystemWith;

    /// A null `value` means the default. With `asClone` it gets `onClone` first.
    GraftStatus add(GraftActor actor, TypeIndex type, const void* value, bool asClone);
    GraftStatus remove(GraftActor actor, TypeIndex type);

    /// Gives all actors what their archetypes have gained, and the hooks that they have missed.
    void catchUpAll();
    /// Whether the next flush has to call `catchUpAll`.
    bool isCatchUpDue() const { return catchUpDue_; }
    /// Asks the next flush to bring up to date whatever was parked, suspended or newly declared.
    void scheduleCatchUp() noexcept {
        catchUpDue_ = true;
        get<Backlog>().recheck();
    }

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;

private:
    /// If no plugin code runs, all steps can be done as one.
    bool addsWithoutHooks(TypeIndex type, const SparsePool& pool) const;
    bool removesWithoutHooks(TypeIndex type, const SparsePool& pool) const;
    GraftStatus addStepByStep(GraftActor actor, TypeIndex type, const void* value, bool asClone);
    GraftStatus removeStepByStep(GraftActor actor, TypeIndex type);
    GraftStatus vetoed(Cell cell);

    bool catchUpDue_ = false;
};

}  // namespace graft::host
