#pragma once

#include "dispatch/activity.hpp"
#include "dispatch/audience.hpp"
#include "dispatch/backlog.hpp"
#include "dispatch/observers.hpp"
#include "dispatch/part.hpp"
#include "dispatch/timers.hpp"
#include "world/pools.hpp"

#include <span>
#include <utility>
#include <vector>

namespace graft::host {

/// The end of actors, components and scripts. Each step undoes only what was really done, so the
/// same path serves an actor that never finished its creation.
class Teardown : Part {
public:
    Teardown(const Part& part, Observers& observers, Activity& activity, Pools& pools,
             Timers& timers, Audience& audience, Backlog& backlog)
        : Part(part),
          observers_(&observers),
          activity_(&activity),
          pools_(&pools),
          timers_(&timers),
          audience_(&audience),
          backlog_(&backlog) {}

    /// Kills the actor. Its teardown runs now, or in a callback at the end of the frame.
    GraftStatus destroy(GraftActor actor);
    /// The same for those of `actors` that are alive. All die before the first teardown.
    void destroyAll(std::vector<GraftActor> actors);

    /// Tears an actor down at once, even in a callback. Only for one that is still being built.
    void undo(GraftActor actor);

    /// Tears down what callbacks have destroyed.
    void finishFrame();
    bool isPending() const { return !dying_.empty(); }
    const std::vector<GraftActor>& dying() const { return dying_; }
    /// For an actor of a save that had been killed, and not yet torn down.
    void restore(GraftActor actor) {
        storage_->actors()[actor].dying = true;
        dying_.push_back(actor);
    }

    /// Ends one component with its scripts, and erases it.
    void remove(GraftActor actor, Cell cell);
    bool isRemoving(GraftActor actor, TypeIndex type) const {
        return removing_ == std::pair(actor, type);
    }

    /// Ends one script, and erases it.
    void removeSlot(Slots::Slot slot);

private:
    /// Whether a hook, a script or an observer hears of its end.
    bool isHeard(GraftActor actor) const;
    /// Whether its end runs no plugin code at all, and concerns nothing but its row.
    bool leavesNoTrace(GraftActor actor) const;
    void kill(GraftActor actor);
    void tearDown(GraftActor actor);
    /// The steps that observers, scripts and hooks hear of. They are left out where nobody listens.
    void seeOff(GraftActor actor);
    void seeOff(GraftActor actor, Cell cell);

    /// `forEachCell(visit)` supplies the components or scripts.
    template <class ForEachCell>
    void announceRemoval(GraftActor actor, ForEachCell forEachCell);
    template <class ForEachCell>
    void runLastHooks(GraftActor actor, ForEachCell forEachCell);
    template <class Predicate>
    void endSlots(GraftActor actor, Predicate matches);

    Observers* observers_;
    Activity* activity_;
    Pools* pools_;
    Timers* timers_;
    Audience* audience_;
    Backlog* backlog_;
    std::vector<GraftActor> dying_;
    std::pair<GraftActor, TypeIndex> removing_{0, noType};
};

}  // namespace graft::host
