#pragma once

#include "events/backlog.hpp"
#include "invoke/observers.hpp"
#include "invoke/subsystem_with.hpp"
#include "lifecycle/activity.hpp"
#include "lifecycle/plans.hpp"
#include "storage/pools.hpp"

#include <span>
#include <utility>
#include <vector>

namespace graft::host {

/// The end of actors, components and scripts. Each step undoes only what was really done, so the
/// same path serves an actor that never finished its creation.
class Teardown : public StateKind,
                 SubsystemWith<const Plans, Observers, Activity, Pools, Backlog, const StateKinds> {
public:
    using SubsystemWith::SubsystemWith;

    void save(StateWriter& writer) const override;
    void restore(StateReader& reader, Node root) override;
    void copyState(StateCopier& copier) override;

    /// Kills the actor. Its teardown and its descendants' run now, or in a callback at the end of
    /// the frame.
    GraftStatus destroy(GraftActor actor);
    /// Destroys the living ones among `actors`. All die before the first teardown.
    void destroyAll(std::vector<GraftActor> actors);

    /// Tears an actor down at once, even in a callback. The actor must still be being built.
    void undo(GraftActor actor);

    /// Tears down what callbacks have destroyed.
    void finishFrame();
    bool isPending() const { return !dying_.empty(); }

    /// Ends one component with its scripts, and erases it.
    void remove(GraftActor actor, Cell cell);
    bool isRemoving(GraftActor actor, TypeIndex type) const {
        return removing_ == std::pair(actor, type);
    }

    /// Ends one script, and erases it.
    void removeSlot(Slots::Slot slot);

private:
    void kill(GraftActor actor);
    void tearDown(GraftActor actor);
    /// Tears down the descendants that the teardown of `ancestors` has destroyed. They are in
    /// `dying_`, from `first` on.
    void finishDescendants(std::span<const GraftActor> ancestors, std::size_t first);
    /// The steps that run observers, scripts and hooks. They are left out where nobody listens.
    void runDestroyHooks(GraftActor actor);
    void runDestroyHooks(GraftActor actor, Cell cell);

    /// `forEachCell(visit)` supplies the components or scripts.
    template <class ForEachCell>
    void announceRemoval(GraftActor actor, ForEachCell forEachCell);
    template <class ForEachCell>
    void runLastHooks(GraftActor actor, ForEachCell forEachCell);
    template <class Predicate>
    void endSlots(GraftActor actor, Predicate matches);

    std::vector<GraftActor> dying_;
    std::pair<GraftActor, TypeIndex> removing_{0, noType};
};

}  // namespace graft::host
